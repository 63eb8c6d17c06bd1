"""The bodies of requests and answers, as the OpenAPI schema describes them."""

from pydantic import BaseModel, Field

MAX_BODY = 1_000_000
MAX_TEXTS = 1000


class Texts(BaseModel):
    texts: list[str] = Field(max_length=MAX_TEXTS, examples=[["The staff were rude."]])


class Phrase(BaseModel):
    text: str
    offsets: list[tuple[int, int]] = Field(description="Unicode characters, with exclusive ends.")


class Opinion(BaseModel):
    holder: Phrase | None
    target: Phrase | None
    expression: Phrase
    polarity: str
    intensity: str | None
    score: float


class Result(BaseModel):
    opinions: list[Opinion] | None = Field(description="Null if the text has a problem.")
    text_polarity: str | None = Field(description="Null if the text is empty or has a problem.")
    problem: str | None = Field(None, description="Why the text was not analysed.")


class Results(BaseModel):
    results: list[Result] = Field(description="One for each text, in their order.")


class Graphs(BaseModel):
    graphs: list[str] = Field(description="An SVG picture for each text.")
    results: list[Result]


class Refusal(BaseModel):
    detail: str
