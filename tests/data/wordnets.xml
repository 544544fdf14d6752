<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.4.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
  <!-- Identifiers as in WordNet 3.0. The definitions and examples are model-written. -->
  <Lexicon id="omw-en" label="A miniature" language="en" email="" license="MIT" version="2.0">
    <LexicalEntry id="omw-en-bank-n" index="bank">
      <Lemma writtenForm="bank" partOfSpeech="n"/>
      <Sense id="omw-en-bank-08420278-n" synset="omw-en-08420278-n" n="2" dc:identifier="bank%1:14:00::"/>
      <Sense id="omw-en-bank-09213565-n" synset="omw-en-09213565-n" n="1" dc:identifier="bank%1:17:01::"/>
    </LexicalEntry>
    <LexicalEntry id="omw-en-banking_company-n">
      <Lemma writtenForm="banking company" partOfSpeech="n"/>
      <Sense id="omw-en-banking_company-08420278-n" synset="omw-en-08420278-n" dc:identifier="banking_company%1:14:00::"/>
    </LexicalEntry>
    <LexicalEntry id="omw-en-mouse-n">
      <Lemma writtenForm="mouse" partOfSpeech="n"/>
      <Form writtenForm="mice"/>
      <Sense id="omw-en-mouse-02330245-n" synset="omw-en-02330245-n" dc:identifier="mouse%1:05:00::"/>
    </LexicalEntry>
    <LexicalEntry id="omw-en-rodent-n">
      <Lemma writtenForm="rodent" partOfSpeech="n"/>
      <Sense id="omw-en-rodent-02329401-n" synset="omw-en-02329401-n" dc:identifier="rodent%1:05:00::"/>
    </LexicalEntry>
    <LexicalEntry id="omw-en-huge-a">
      <Lemma writtenForm="huge" partOfSpeech="a"/>
      <Sense id="omw-en-huge-01387319-s" synset="omw-en-01387319-s" dc:identifier="huge%5:00:01:large:00"/>
    </LexicalEntry>
    <Synset id="omw-en-08420278-n" ili="i81364" partOfSpeech="n" lexfile="noun.group" dc:identifier="depository_financial_institution.n.01">
      <Definition>a firm that keeps and lends money</Definition>
      <Example>two banks offered a loan</Example>
    </Synset>
    <Synset id="omw-en-09213565-n" ili="i85041" partOfSpeech="n" lexfile="noun.object" dc:identifier="bank.n.01">
      <Definition>ground that rises from a river</Definition>
    </Synset>
    <Synset id="omw-en-02330245-n" ili="i47902" partOfSpeech="n" lexfile="noun.animal" dc:identifier="mouse.n.01">
      <Definition>a tiny furry animal with a long tail</Definition>
      <SynsetRelation target="omw-en-02329401-n" relType="hypernym"/>
    </Synset>
    <Synset id="omw-en-02329401-n" ili="i47901" partOfSpeech="n" lexfile="noun.animal" dc:identifier="rodent.n.01">
      <Definition>an animal that gnaws</Definition>
    </Synset>
    <Synset id="omw-en-01387319-s" ili="i7578" partOfSpeech="s" lexfile="adj.all" dc:identifier="huge.s.01">
      <Definition>very big</Definition>
    </Synset>
  </Lexicon>
  <Lexicon id="omw-es" label="A miniature" language="es" email="" license="MIT" version="2.0">
    <LexicalEntry id="omw-es-banco-n">
      <Lemma writtenForm="banco" partOfSpeech="n"/>
      <Sense id="omw-es-banco-08420278-n" synset="omw-es-08420278-n"/>
    </LexicalEntry>
    <LexicalEntry id="omw-es-orilla-n">
      <Lemma writtenForm="orilla" partOfSpeech="n"/>
      <Sense id="omw-es-orilla-09213565-n" synset="omw-es-09213565-n"/>
    </LexicalEntry>
    <Synset id="omw-es-08420278-n" ili="i81364" partOfSpeech="n"/>
    <Synset id="omw-es-09213565-n" ili="i85041" partOfSpeech="n"/>
  </Lexicon>
  <Lexicon id="oewn" label="A miniature" language="en" email="" license="MIT" version="2024">
    <LexicalEntry id="oewn-huge-a">
      <Lemma writtenForm="huge" partOfSpeech="a"/>
      <Sense id="oewn-huge__5.00.01.large.00" synset="oewn-01390253-s"/>
    </LexicalEntry>
    <Synset id="oewn-01390253-s" ili="i7578" partOfSpeech="s" lexfile="adj.all">
      <Definition>enormous</Definition>
    </Synset>
  </Lexicon>
</LexicalResource>
