"""Words that tell a team nothing to act on: fillers, bare judgements, and names for the whole.

English lists every form. The other languages list lemmas, and the forms that the dictionary lacks.
"""

import re

from spacy_ssa.analysis.things import stems

FILLERS = """i me my we us our you your it its itself this that these those they them their he she
    him her his the a an is are was were be been being am s m re ve ll d t nt do does did don doesn
    didn dont doesnt didnt have has had haven hasn will won wont would wouldn can cant cannot could
    couldn should shouldn isn wasn aren weren not no never nothing unable able let lets allow allows
    very really so too quite just pretty rather fairly somewhat slightly extremely incredibly super
    absolutely totally completely utterly highly definitely simply truly seriously always constantly
    keep keeps kept often sometimes frequently still even ever also again anymore now much more most
    less least bit little lot lots way far kind sort and but or as than all any some such there
    here what how overall seems seem get gets got make makes made one thing things everything
    anything something every only enough new other own wish need needs needed having
    getting actually almost please especially then yet another each"""
_JUDGEMENTS = """good great nice fine ok okay decent well better best excellent amazing amazed
    amazingly awesome wonderful wonderfully fantastic fabulous superb brilliant terrific perfect
    perfectly outstanding incredible exceptional phenomenal impressive impressed lovely cool neat
    solid love loves loved loving like likes liked enjoy enjoys enjoyed enjoying happy pleased glad
    satisfied thrilled excited delighted favorite favourite recommend recommended thanks thank
    appreciate wow five stars star bad badly worse worst poor poorly awful terrible horrible
    horribly horrendous dreadful abysmal atrocious appalling lousy useless worthless pathetic
    garbage trash junk rubbish crap crappy suck sucks sucked stinks joke mess disaster nightmare
    hate hates hated dislike disappointed disappointing disappointment frustrating frustrated
    frustration annoying annoyed unhappy upset sad ridiculous unacceptable stupid dumb meh ugh shame
    issue issues problem problems trouble complaint complaints fail fix waste avoid"""
_SUBJECTS = """app apps application product products item items device devices unit units gadget
    purchase buy deal company brand business place hotel restaurant airline airlines experience stay
    visit job"""
_SPACED = {
    "en": f"{FILLERS} {_JUDGEMENTS} {_SUBJECTS}",
    "de": """ich mir mich wir uns es er sie man der die das den dem ein eine mein unser sein ist war
        haben hat werden wird können kann nicht kein keine nie nichts sehr so zu total echt wirklich
        ganz ziemlich absolut einfach leider auch noch schon immer ständig wieder mehr nur etwas
        viel und aber oder alles mit von für mal gar überhaupt extrem richtig gut super toll top
        prima klasse spitze perfekt hervorragend ausgezeichnet wunderbar schön genial ok okay
        lieben gefallen zufrieden begeistert empfehlen empfehlenswert gerne gern danke schlecht
        furchtbar schrecklich katastrophe katastrophal mies enttäuscht enttäuschend enttäuschung
        unzufrieden frechheit zumutung schrott müll ärgerlich problem app produkt gerät artikel
        firma hotel restaurant aufenthalt erfahrung""",
    "es": """yo me mi nos nuestro se lo le el la los las un una uno este esto eso ser es fue era
        estar está estaba haber ha hay tener poder no nunca nada muy tan demasiado bastante
        realmente totalmente súper super un poco mucho más menos siempre también ya y pero o que de
        del con por para en a al todo bueno buen buena bien mejor genial excelente estupendo
        perfecto fantástico maravilloso increíble encantar gustar encantado contento satisfecho
        recomendar recomendable gracias malo mal mala peor pésimo horrible terrible fatal desastre
        decepción decepcionante decepcionado vergüenza basura lamentable problema app aplicación
        producto aparato empresa hotel restaurante estancia experiencia""",
    "fr": """je j me m moi nous on il elle ce c ça cela le la les l un une des du de d mon ma notre
        être est était avoir a ai pouvoir ne n pas jamais rien très trop si assez vraiment
        totalement complètement peu beaucoup plus moins toujours aussi encore et mais ou que qu avec
        pour en à au tout bon bonne bien meilleur super top génial excellent parfait formidable
        magnifique adorer aimer ravi content satisfait recommander merci mauvais mal pire nul nulle
        horrible affreux catastrophe catastrophique déçu décevoir décevant déception lamentable
        honte problème app appli application produit appareil entreprise hôtel restaurant séjour
        expérience""",
    "it": """io mi noi ci si il lo la i gli le l un una uno questo essere è era avere ha potere non
        mai niente nulla molto troppo così abbastanza davvero veramente poco più meno sempre anche e
        ma o che di del con per in a da tutto buono buona bene migliore ottimo eccellente perfetto
        fantastico bello bellissimo adorare piacere soddisfatto consigliare consigliato grazie
        cattivo male peggiore pessimo orribile terribile disastro deluso deludente delusione
        vergogna problema app prodotto azienda hotel albergo ristorante soggiorno esperienza""",
    "nl": """ik me mij we wij ons het de een dit dat mijn zijn is was hebben heeft worden kunnen kan
        niet geen nooit niets zeer heel erg te zo echt best nogal helemaal gewoon helaas ook nog al
        altijd steeds weer meer veel en maar of met van voor alles goed prima top super geweldig
        perfect uitstekend fantastisch fijn leuk mooi tevreden blij aanrader aanraden bedankt slecht
        vreselijk verschrikkelijk waardeloos drama ramp teleurgesteld teleurstellend schandalig
        probleem app product apparaat bedrijf hotel restaurant verblijf ervaring""",
    "pt": """eu me nós nos se o a os as um uma este isso ser é foi era estar está estava ter poder
        não nunca nada muito tão demais bastante realmente super pouco mais menos sempre também já e
        mas ou que de do da com por para em tudo bom boa bem melhor ótimo excelente perfeito
        fantástico maravilhoso adorar amar gostar satisfeito recomendar obrigado mau mal ruim pior
        péssimo horrível terrível desastre decepção decepcionante vergonha problema app aplicativo
        produto empresa hotel restaurante estadia experiência""",
}
_UNSPACED = {
    "zh": """非常 特别 真的 实在 有点 比较 超级 很好 不错 满意 不满意 喜欢 推荐 不推荐 失望 糟糕
        垃圾 差评 好评 太差 很差 太棒 很棒 一般 产品 东西 酒店 餐厅 体验 很 太 挺 了""",
    "ja": """とても すごく 本当に かなり ちょっと 非常に でした です 最高 最悪 良かった よかった
        良い いい 大満足 満足 残念 がっかり ひどい 素晴らしい おすすめ 商品 アプリ ホテル お店""",
}
_LISTS = {lang: frozenset(words.split()) for lang, words in _SPACED.items()}
_PATTERNS = {
    lang: re.compile("|".join(sorted(words.split(), key=len, reverse=True)))
    for lang, words in _UNSPACED.items()
}
_WORD = re.compile(r"\w+")


def telling_words(phrase: str, lang: str) -> list[str]:
    """Its other words, in lower case. In a language with no list, that is all of them."""
    if lang in _PATTERNS:
        return _WORD.findall(_PATTERNS[lang].sub("", phrase.lower()))
    plain = _LISTS.get("en" if lang == "xx" else lang, frozenset())
    words = (word for word in _WORD.findall(phrase.lower()) if word not in plain)
    return [word for word in words if lang == "en" or not plain.issuperset(stems(word, lang))]
