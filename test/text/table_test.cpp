#include "xtrain/text/table.h"

#include "test/support/tables.h"
#include "xtrain/base/checksum.h"
#include "xtrain/text/line_reader.h"

namespace xtrain::test {
namespace {

using Lines = std::vector<std::string>;

// `name` is that of a file with its columns.
Lines column_of(const std::string& name, const std::string& content) {
  const Scratch folder;
  folder.write(name.substr(0, name.find('#')), content);
  return read_lines(folder / name);
}

std::string refusal_of(const std::string& name, const std::string& content) {
  return error_of([&] { column_of(name, content); });
}

const Lines kBambara{"I ni ce.", "K'an bɛn, n teri!", "Ɔwɔ."};

}  // namespace

TEST(Table, GivesTheSameColumnsInEveryFormat) {
  const Scratch folder;
  const Grid rows{{"fr", "am"}, {"« Oui », dit-il ; \"non\" <b> & =1", "አዎ፣ አለ።"}, {"007", "ሰላም"}};
  for (const Path& file : write_in_all_formats(folder, "a #1", rows)) {
    EXPECT_THAT(read_lines(with_suffix(file, "#FR")), ElementsAre(rows[1][0], "007")) << file;
    EXPECT_THAT(read_lines(with_suffix(file, "#2")), ElementsAre(rows[1][1], "ሰላም")) << file;
    EXPECT_EQ(read_lines(with_suffix(file, "#am,1")).at(1), "ሰላም\t007") << file;
    EXPECT_NE(checksum_of_file(with_suffix(file, "#1")), checksum_of_file(with_suffix(file, "#2")));
    EXPECT_THAT(error_of([&] { read_lines(with_suffix(file, "#de")); }),
                HasSubstr("has no column 'de'; its columns are fr, am"));
  }
}

TEST(Table, TakesNoNoticeOfHowADelimitedFileWasSaved) {
  const std::string body = "Bonjour.;I ni ce.\nAu revoir, mon ami !;K'an bɛn, n teri!\nOui.;Ɔwɔ.\n";
  for (const std::string& saved :
       {body, "fr;bam\n" + body,
        "\xEF\xBB\xBF"
        "Français;Bambara\r\n" +
            body,
        "sep=;\n" + body, "Corpus, version 2\nsource;target\n" + body,
        "Mon corpus;\n;\nfr;bm\n;\n" + body + ";\n\n", "Mon corpus\n" + body,
        "Date:;2026-01-02\n\nfr;bam\n" + body, gzip("fr;bam\n" + body),
        std::string(
            "fr, bam\nBonjour., I ni ce.\n\"Au revoir,\nmon ami !\", \"K'an bɛn,\r\nn teri!\"\n"
            "fr,bam\nOui.,Ɔwɔ.,,"),
        std::string(";fr;bam\n;Bonjour.;I ni ce.\n;Au revoir.;K'an bɛn, n teri!\n;Oui.;Ɔwɔ.")}) {
    EXPECT_EQ(column_of("a.csv#2", saved), kBambara) << saved;
  }
  EXPECT_EQ(column_of("a.csv#Kuma", "Titre\nÉnoncé;Kuma\n" + body), kBambara);
}

TEST(Table, TellsQuotingBetweenTabsFromQuotationMarks) {
  const auto first = [](const std::string& text) { return column_of("a.tsv#1", text); };
  EXPECT_THAT(first("\"Il a dit \"\"oui\"\".\"\tx.\nNon.\ty.\n"),
              ElementsAre("Il a dit \"oui\".", "Non."));
  EXPECT_THAT(first("\"Un\ndeux.\"\tx.\nNon.\ty.\n"), ElementsAre("Un deux.", "Non."));
  EXPECT_THAT(first("\"Oui, si.\"\tx.\nNon.\ty.\n"), ElementsAre("Oui, si.", "Non."));
  EXPECT_THAT(first("\"Oui.\"\tx.\nNon.\ty.\n"), ElementsAre("\"Oui.\"", "Non."));
  EXPECT_THAT(first("\"Oui\", dit-il.\tx.\nNon.\ty.\n"), ElementsAre("\"Oui\", dit-il.", "Non."));
  EXPECT_THAT(first("\"Je pars.\tx.\nAdieu.\"\ty.\n"), ElementsAre("\"Je pars.", "Adieu.\""));
}

TEST(Table, KeepsAFirstRowThatIsData) {
  EXPECT_THAT(column_of("a#1", "a\ta\nde\td ə\n"), ElementsAre("a", "de"));
  EXPECT_THAT(column_of("a#1", "de\td ə\nle\tl ə\n"), ElementsAre("de", "le"));
  EXPECT_THAT(column_of("a#1", "chien\twulu\nchat\tjakuma\nmaison\tso\n"),
              ElementsAre("chien", "chat", "maison"));
  EXPECT_THAT(column_of("a#2", "Oui.\t\nNon.\tAyi.\nBon.\tA ka ɲi.\n"),
              ElementsAre("", "Ayi.", "A ka ɲi."));
  EXPECT_THAT(column_of("a.csv#1,3", "lemma,form,features\nev,evler,N;PL\nel,eller,N;PL\n"),
              ElementsAre("ev\tN;PL", "el\tN;PL"));
}

TEST(Table, NamesWhatIsAmbiguousOrBroken) {
  EXPECT_THAT(refusal_of("a.csv#1", "ev,evler,N;NOM;PL\nel,eller,N;NOM;PL\n"),
              HasSubstr("either ',' or ';' could separate"));
  EXPECT_THAT(refusal_of("a.tsv#1", "Énoncé\tKuma\n" + repeat("Oui.\tƆwɔ.\n", 9)),
              HasSubstr("a.tsv:1: this row may be a header or data"));
  EXPECT_THAT(refusal_of("a.tsv#1", "A.\tB.\nC.\tD.\nE.\tF.\tG.\n"),
              HasSubstr("a.tsv:3: this row has 3 cells, but the table has 2 columns"));
  EXPECT_THAT(refusal_of("a.tsv#1", "A.\tB.\nC.\nE.\tF.\n"),
              HasSubstr("a.tsv:2: this row has 1 cell"));
  EXPECT_THAT(refusal_of("a.csv#1", "A.,B.\nC.,D.\n\"E\" x,F.\n"),
              HasSubstr("a.csv:3: cell 1 begins"));
  EXPECT_THAT(refusal_of("a.tsv#fr", "fr\tbam\n1\tA.\tB.\n2\tC.\tD.\n"),
              HasSubstr("a.tsv:1: the header has 2"));
  EXPECT_THAT(refusal_of("a.csv#fr", "id,fr,bm,note\n1,A.,B.,\n2,C.,D.,\n3,E, F.,G.,\n4,H.,I.,\n"),
              HasSubstr("a.csv:4: "));
  EXPECT_THAT(refusal_of("a.csv#fr", "id,fr,bm\n1,A.,B.\nC.,D.\n"), HasSubstr("a.csv:3: "));
  EXPECT_THAT(refusal_of("a.tsv#1", "cat\tmama\ndog\twulu\nred\tlala\n"),
              HasSubstr("a header or data"));
  EXPECT_THAT(refusal_of("a.tsv#fr", "fr_id\tbam\n1\tA.\n"), HasSubstr("no column 'fr'"));
  EXPECT_THAT(refusal_of("a.json#a", R"({"a": ["A b.", "C."]})"), HasSubstr("whole columns"));
  EXPECT_THAT(refusal_of("a.tsv#3", "A.\tB.\n"), HasSubstr("no header, and 2 columns"));
  EXPECT_THAT(refusal_of("a.tsv#fr", "fr\tfr\nA.\tB.\n"), HasSubstr("more than one column 'fr'"));
  EXPECT_THAT(refusal_of("a.tsv#1", "\n\t\n"), HasSubstr("has no rows"));
  EXPECT_THAT(refusal_of("a.jsonl#a", "{\"a\": \"x\"}\n{\"a\": \n"), HasSubstr("a.jsonl:2: "));
  EXPECT_THAT(refusal_of("a.json#a", repeat("{\"a\":", 99) + "1" + repeat("}", 99)),
              HasSubstr("nested"));
  EXPECT_THAT(refusal_of("a.tmx#fr", "<tmx>\n<tu></tmx>"), HasSubstr("a.tmx:2: invalid XML"));
  EXPECT_THAT(refusal_of("a.xlsx#1", "text"), HasSubstr("damaged"));
}

TEST(Table, ReadsNestedJsonWithKeysInAnyOrder) {
  const std::string first = R"({"id": 1, "translation": {"fr": "Oui.", "wol": "Waaw."}})";
  const std::string second = R"({"translation": {"wol": ["D\u00e9", "déet."], "fr": null}})";
  for (const std::string& saved :
       {fmt::format("{}\n\n{}", first, second), fmt::format("[\n{},\n{}\n]", first, second)})
    EXPECT_THAT(column_of("a.json#fr,translation.wol", saved),
                ElementsAre("Oui.\tWaaw.", "\tDé déet."));
}

TEST(Table, ReadsTheTextOfATranslationMemoryWithoutItsMarkup) {
  const std::string memory =
      R"(<!DOCTYPE tmx SYSTEM "tmx14.dtd"><tmx><header srclang="fr-FR"/><body>
      <tu><note>no</note><tuv xml:lang="bm"><seg>Ji</seg></tuv>
          <tuv xml:lang="fr-FR"><seg>L'<bpt i="1">&lt;b></bpt>eau<ept i="1"/> &amp; <hi>sel</hi></seg></tuv></tu>
      <tu><tuv lang="FR-fr"><seg><![CDATA[<Seul>]]></seg></tuv></tu></body></tmx>)";
  EXPECT_THAT(column_of("a.tmx#1,bm", memory), ElementsAre("L'eau & sel\tJi", "<Seul>\t"));
  EXPECT_EQ(column_of("a.tmx#fr", memory), column_of("a.tmx#1", memory));
}

TEST(Table, ExpandsNoEntityOfAnXmlFile) {
  const Scratch folder;
  const std::string memory = R"(<!DOCTYPE tmx [<!ENTITY e SYSTEM "other">]>
      <tmx><tu><tuv lang="fr"><seg>a &e;</seg></tuv></tu></tmx>)";
  folder.write("other", "text");
  folder.write("a.tmx", memory);
  EXPECT_THAT(error_of([&] { read_lines(folder / "a.tmx#fr"); }), HasSubstr("invalid XML"));
}

TEST(Table, ReadsAWorkbookAsItIsShown) {
  const Scratch folder;
  const std::string strings =
      "<si><t>Title</t></si><si><t>ja</t></si><si><t>en</t></si>"
      "<si><r><t>東</t></r><r><t>京</t></r><rPh><t>トウキョウ</t></rPh></"
      "si><si><t>a_x000D_\nb_x005F_x0041_</t></si>";
  const std::string rows = R"(<row r="1"><c r="B1" t="s"><v>0</v></c></row>
      <row r="3"><c r="B3" t="s"><v>1</v></c><c r="C3" t="s"><v>2</v></c></row>
      <row r="4"><c r="B4" t="s"><v>3</v></c><c r="C4" t="s"><v>4</v></c></row>
      <row r="6"><c r="B6"><f>1+1</f><v>0.30000000000000004</v></c><c r="C6" t="b"><v>1</v></c></row>)";
  const Path book = write_workbook(
      folder, "a.xlsx", {{"Empty", ""}, {"Notes", "<row><c><v>1</v></c></row>"}, {"Words", rows}},
      strings);
  EXPECT_THAT(read_lines(with_suffix(book, "#1,en")), ElementsAre("東京\ta b_x0041_", "0.3\tTRUE"));

  const std::string dated =
      rows + R"(<row r="7"><c r="B7"><v>1</v></c><c r="C7" s="1"><v>46000</v></c></row>)";
  write_workbook(folder, "a.xlsx", {{"Q&A", dated}, {"Words", rows}}, strings);
  const auto refusal = [&](const char* name) {
    return error_of([&] { read_lines(folder / name); });
  };
  EXPECT_THAT(refusal("a.xlsx#ja"), HasSubstr("has the sheets Q&A, Words; name one"));
  EXPECT_THAT(read_lines(folder / "a.xlsx#Q&A!ja"), ElementsAre("東京", "0.3", "1"));
  EXPECT_THAT(refusal("a.xlsx#Q&A!en"), HasSubstr("a.xlsx:7: cell C7 holds a date"));
  EXPECT_THAT(refusal("a.xlsx"), HasSubstr("name one of its columns"));
}

TEST(Table, IsNotMeantByTheNameOfAFileThatHasAHash) {
  const Scratch folder;
  folder.write("take", "A.\tB.\n");
  EXPECT_THAT(read_lines(folder.write("take#2", "x\ty\n")), ElementsAre("x\ty"));
}

}  // namespace xtrain::test
