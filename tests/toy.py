"""Made-up languages and a made-up wiki, whose right answers are known."""

import json
import random
import zipfile
from pathlib import Path

EXAMPLES = Path(__file__).parents[1] / "examples"
SUBJECTS = ["ba", "ce", "di", "fo", "gu", "ha", "je", "ki", "lo", "mu"]
ARTICLES_PER_SUBJECT = 40
FILLER = ["the", "of", "and", "is", "with"]


def words_of(subject):
    return [subject + consonant + vowel for consonant in "nprstv" for vowel in "aeiou"]


def passage(subject, chance, length=20, words=slice(None)):
    return " ".join(chance.choice(words_of(subject)[words] if place % 2 else FILLER) for place in range(length))


def foreign(text):
    return " ".join(f"z{word[::-1]}z" for word in text.split())


def task(per_class, seed, words=slice(None), subjects=SUBJECTS[:2]):
    chance = random.Random(seed)
    labels = [number for number in range(len(subjects)) for _ in range(per_class)]
    return [passage(subjects[label], chance, 12, words) for label in labels], labels


def write_wiki(folder):
    """Each subject has three categories under one parent, which a cycle joins. Half of the articles are translated."""
    chance = random.Random(0)
    articles, parents, links = [], ["child\tparent"], ["english_title\tlang\ttitle"]
    for subject in SUBJECTS:
        name = subject.title() + "ology"
        parents += [f"{name} {part}\t{name}" for part in "ABC"] + [f"{name}\t{name} A"]
        for number in range(ARTICLES_PER_SUBJECT):
            title, abstract = f"{subject.title()} {number}", passage(subject, chance)
            categories = [f"{name} {part}" for part in chance.sample("ABC", 2)]
            categories += ["Living people", f"{1990 + number % 3} births"]
            text = f"{abstract} {passage(subject, chance)} only{subject}infull in 1987"
            articles.append({"title": title, "abstract": abstract, "text": text, "categories": categories})
            if number % 2:
                articles.append({"title": f"X{title}", "lang": "xx", "text": foreign(text)})
                links.append(f"{title}\txx\tX{title}")
    articles.append({"title": "Alone", "text": "an isolated article", "categories": []})
    files = {"articles.jsonl": map(json.dumps, articles), "parents.tsv": parents, "links.tsv": links}
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines) + "\n")
    return [folder / name for name in files]


def entries(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewrite(path, contents):
    """Save a model file's entries again with right checksums, as an edit would."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in contents.items():
            archive.writestr(name, data)
