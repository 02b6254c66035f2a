import bz2
import gzip
import json
import lzma
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.generated_wiki import write
from textkin.cli.main import main
from textkin.errors import TextkinError
from textkin.wiki.importing import import_wiki
from textkin.wiki.readers.wikitext import Markup
from textkin.wiki.store import Article, Wiki, writing

TEA = '{"title": "Tea", "text": "A drink.", "categories": ["Drinks", "Drink stubs"], "redirects": ["Cha"]}\n'
CIRRUS = """{"index": {"_id": 7}}
{"wiki": "dewiki", "namespace": 0, "title": "Tee's", "text": "Ein Getränk.", "category": ["Getränk", "Wartung"],\
 "redirect": [{"namespace": 0, "title": "Aufguss"}]}
"""
TURTLE = """@prefix mediawiki: <https://www.mediawiki.org/ontology#> .
<https://de.wikipedia.org/wiki/Kategorie:Wartung> a mediawiki:Category, mediawiki:HiddenCategory .
<https://de.wikipedia.org/wiki/Kategorie:Getr%C3%A4nk> a mediawiki:Category ;
    mediawiki:isInCategory <https://de.wikipedia.org/wiki/Kategorie:Essen> .
"""
SQL = "-- Host: db  Database: dewiki\nINSERT INTO `langlinks` VALUES (7,'fr','L\\'eau (x)'),(7,'en','Cha');\n"
TRIPLES = """<R/Chai> <http://purl.org/dc/terms/subject> <R/Category:Hot_drinks> .
<R/Chai> <http://dbpedia.org/ontology/wikiPageRedirects> <R/Cha> .
<R/Cha> <http://dbpedia.org/ontology/wikiPageRedirects> <R/Tea> .
<R/Tea> <http://www.w3.org/2000/01/rdf-schema#comment> "Short."@en .
not a triple
<R/Tea> <http://dbpedia.org/ontology/abstract> "Long."@en .
<R/Category:Hot_drinks> <http://www.w3.org/2004/02/skos/core#broader> <R/Category:Drinks> .
<http://de.dbpedia.org/resource/Tee> <http://dbpedia.org/ontology/abstract> "Lang."@de .
<http://de.dbpedia.org/resource/Tee> <http://www.w3.org/2002/07/owl#sameAs> <R/Cha> .
""".replace("<R/", "<http://dbpedia.org/resource/")
PAGE = "<page><title>{}</title><ns>{}</ns><id>1</id><revision><text>{}</text></revision></page>"
PAGES = [
    ("Tea", 0, "A [[drink]].[[Category:Teas]][[Category:Upkeep]]\n== More ==\nHot."),
    ("Broken", 0, "a < b"),
    ("Category:Teas", 14, "{{Category redirect|Drinks}}"),
    ("Category:Upkeep", 14, "__HIDDENCAT__"),
]
XML = f"<mediawiki>{''.join(PAGE.format(*page) for page in PAGES)}</mediawiki>"


def test_json_lines_and_tsv_in_any_order(load):
    links, parents = "english_title\tlang\ttitle\nCha\tes\tTé\n", "child\tparent\nDrinks\tFood\n"
    imported = load(links, parents, TEA + "{broken\n" + TEA, "title\tlang\tabstract\nTé\tes\tBebida.\n")
    wiki = imported.wiki
    assert list(wiki.texts([0, 1])) == ["Tea\nA drink.", "Té\nBebida."]
    assert wiki.graph().categories == ["Drinks", "Food"]
    assert wiki.translations().tolist() == [[1, 0]]
    assert (wiki.languages()[0], wiki.languages()[1].tolist()) == (["en", "es"], [0, 1])
    assert "file2: Unreadable records, skipped: 1 (first: line 2)." in imported.notices
    assert "file2: Repeated titles, merged: 1 (first: Tea)." in imported.notices


@pytest.mark.parametrize("sql", [SQL, SQL.replace("VALUES ", "VALUES\n").replace("),(", "),\n(")])
def test_cirrus_with_its_graph_and_links(load, sql):
    wiki = load(sql, TURTLE, CIRRUS, TEA).wiki
    assert wiki.graph().categories == ["Getränk", "Essen", "Drinks"]
    assert wiki.titles(wiki.translations()[0]) == ["Tee's", "Tea"]
    assert wiki.find_article("aufguss", "de") == 0


def test_dbpedia_follows_redirects_and_prefers_long_abstracts(load):
    imported = load(TRIPLES)
    wiki, graph = imported.wiki, imported.wiki.graph()
    assert list(wiki.texts([0, 1], abstracts=True)) == ["Tea\nLong.", "Tee\nLang."]
    assert (graph.memberships.tolist(), graph.parents.tolist()) == ([[0, 0]], [[0, 1]])
    assert wiki.translations().tolist() == [[1, 0]]
    assert imported.notices == ["file0: Unreadable records, skipped: 1 (first: line 5)."]


def test_xml_merges_and_hides_categories(load):
    imported = load(XML)
    assert list(imported.wiki.texts([0], abstracts=True)) == ["Tea\nA drink."]
    assert imported.wiki.graph().categories == ["Drinks"]
    assert imported.wiki.find_category("Teas") == 0
    assert "file0: Unreadable records, skipped: 1 (first: page 2)." in imported.notices


@pytest.mark.parametrize(
    ("pattern", "articles"),
    [("dbpedia-2015-10", 97), ("dbpedia-2016-10", 1), ("xml/enwiki*", 37), ("xml/viwiki*", 129), ("xml/*-de.*", 2)],
)
def test_real_dumps_give_plain_text(shared, tmp_path, pattern, articles):
    wiki = import_wiki(list((shared / "dump-samples").glob(pattern)), tmp_path).wiki
    assert wiki.sizes()["articles"] == articles
    assert wiki.sizes()["memberships"] > articles
    assert not re.search(r"\{\{|\[\[|<ref|Category:|Kategorie:|Thể loại:", "".join(wiki.texts(range(articles))))


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_archives_are_read_only_if_whole(load, pack):
    assert load(pack(XML.encode())).wiki.titles([0]) == ["Tea"]
    with pytest.raises(TextkinError, match="cut off"):
        load(pack(TRIPLES.encode())[:-9])


def test_bzip2_on_all_cores(shared, load, monkeypatch):
    pytest.importorskip("indexed_bzip2")
    monkeypatch.setattr("textkin.wiki.readers.dump.LARGE_BZIP2", 0)
    packed = (shared / "dump-samples/xml/enwiki-pages-articles1-head.xml.bz2").read_bytes()
    assert load(packed).wiki.sizes()["articles"] == 37
    with pytest.raises(TextkinError, match="cut off"):
        load(packed[:-5000])


@pytest.mark.parametrize(
    ("contents", "message"),
    [([XML[:-20]], "cut off"), ([CIRRUS, SQL[:-9]], "cut off"), ([TURTLE], "no article"), (["a,b\n1,2\n"], "columns")],
)
def test_unusable_files_are_errors(load, contents, message):
    with pytest.raises(TextkinError, match=message):
        load(*contents)


def test_an_interrupted_import_leaves_the_earlier_wiki(load):
    path = load(TEA).wiki.path
    with pytest.raises(KeyboardInterrupt), writing(path) as writer:
        writer.add_article(Article("en", "Coffee", "", "Another drink.", []))
        raise KeyboardInterrupt
    assert Wiki(path).titles([0]) == ["Tea"]
    assert [file.name for file in path.iterdir()] == ["wiki.sqlite"]


def test_commands_on_a_generated_wiki(tmp_path, capsys):
    assert main(["wiki", "import", *map(str, write(tmp_path, 3000)), "-o", str(tmp_path / "wiki")]) == 0
    assert main(["wiki", "info", str(tmp_path / "wiki")]) == 0
    assert "3,000" in capsys.readouterr().out
    assert main(["wiki", "info", str(tmp_path / "wiki"), "--json"]) == 0
    info = json.loads(capsys.readouterr().out)
    assert 5 < (info["memberships"] + info["parents"]) / info["articles"] < 6


@settings(max_examples=150)
@given(st.sampled_from([TEA, CIRRUS, TURTLE, SQL, TRIPLES, XML]), st.data())
def test_a_spoilt_file_gives_a_wiki_or_one_line(load, content, data):
    start = data.draw(st.integers(0, len(content)))
    spoilt = content[:start].encode() + data.draw(st.binary(max_size=6)) + content[start + 3 :].encode()
    try:
        wiki = load(CIRRUS, spoilt).wiki
    except TextkinError as error:
        assert "\n" not in str(error)
    else:
        assert all(wiki.texts(range(wiki.graph().articles)))


@given(st.lists(st.sampled_from(["{{", "}}", "[[", "]]", "|", "<ref>", "</ref>", "\n", "=", "a", ":", "<!--"])))
def test_any_wikitext_loses_its_brackets(pieces):
    page = Markup().read("".join(pieces))
    assert page.text.startswith(page.abstract)
    assert not re.search(r"\{\{|\[\[", page.text)


@pytest.mark.parametrize("cell", ['"[""Drinks"", ""Crops""]"', "\"['Drinks', 'Crops']\"", "Drinks|Crops"])
def test_a_cell_may_spell_out_a_list(load, cell):
    wiki = load(f"title,text,categories\nTea,A drink.,{cell}\nRice,A grain.,[Draft] crops [old]\n").wiki
    assert wiki.graph().categories == ["Drinks", "Crops", "[Draft] crops [old]"]


def test_language_codes_are_read_in_any_case(load):
    articles = "title,text,lang\nTea,A drink.,EN\nRice,A grain.,en\nTee,Ein Getränk.,De\n"
    wiki = load(articles, "english_title,lang,title\nTea,DE,Tee\n").wiki
    assert wiki.languages()[0] == ["de", "en"]
    assert wiki.translations().tolist() == [[2, 0]]


def test_lost_categories_are_reported(load):
    dropped, none_left = load("title,text,categories\nPayday,It is monthly.,Pay stubs\n").notices
    assert "first: Pay stubs" in dropped
    assert "No article has a category" in none_left
