<View>
  <Header value="Mark each opinion's words with its polarity, then draw an arrow to its target and its holder."/>
  <Labels name="label" toName="text">
    <Label value="Positive" background="#1a7f5a" hotkey="1"/>
    <Label value="Negative" background="#c2402a" hotkey="2"/>
    <Label value="Neutral" background="#6b7280" hotkey="3"/>
    <Label value="Target" background="#2563eb" hotkey="4"/>
    <Label value="Holder" background="#9333ea" hotkey="5"/>
  </Labels>
  <Text name="text" value="$text"/>
  <Choices name="intensity" toName="text" perRegion="true" showInline="true"
           visibleWhen="region-selected" whenTagName="label" whenLabelValue="Positive,Negative,Neutral">
    <Choice value="Slight"/>
    <Choice value="Standard"/>
    <Choice value="Strong"/>
  </Choices>
  <Relations>
    <Relation value="target"/>
    <Relation value="holder"/>
    <Relation value="continues"/>
  </Relations>
</View>
