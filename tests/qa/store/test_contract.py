"""What both stores must do alike."""

import gzip
import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from coref.errors import AnaphoraError
from qa.files.documents import Fields
from qa.index import Index
from qa.store import sync
from qa.store.protocol import MissingIndexError
from qa.store.removing import NotIndexedError


def records(**texts):
    return "".join(json.dumps({"id": name, "text": text}) + "\n" for name, text in texts.items())


def counts(report):
    return report.added, report.changed, report.removed, report.unchanged


def test_a_missing_index_is_an_error(index):
    for use in index.info, index.update, lambda: index.remove("x"):
        with pytest.raises(MissingIndexError, match="There is no index at"):
            use()


def test_an_empty_collection_makes_no_index(index, docs, write):
    write({"blank.txt": " \n", "photo.jpg": b"\xff\xd8"})
    with pytest.raises(AnaphoraError, match=r"no text to index.*blank\.txt.*\.jpg"):
        index.add(docs)
    with pytest.raises(MissingIndexError):
        index.info()


def test_a_passage_is_found_by_its_title_heading_and_two_sentences_before(index, docs, write, find):
    write({"a.md": "# Harbour\n\n## Ropes\n\nAlpha is first. Bravo is next. Charlie is last.\n\nIt sails."})
    index.add(docs)
    for word in "harbour", "rope", "bravo", "charlie", "sailing":
        assert "It sails." in find(index, word)
    assert "It sails." not in find(index, "alpha")


def test_statistics_and_weights(index, docs, write):
    write({"r.jsonl": records(a="Red fox.", b="Red hen.", c="Blue hen.")})
    index.add(docs)
    with index.snapshot() as snapshot:
        assert len(snapshot) == 3
        assert snapshot.frequencies(["red", "fox", "wolf"]) == {"red": 2, "fox": 1, "wolf": 0}
        assert snapshot.search({"fox": 1, "blue": 2}, 1)[0].passage.origin.id == "c"
        assert snapshot.search({"fox": 2, "blue": 1}, 1)[0].passage.origin.id == "a"
        assert snapshot.search({}, 5) == snapshot.search({"wolf": 1}, 5) == snapshot.search({"fox": 1}, 0) == []


def test_odd_terms_and_passages_without_any(index, docs, write, find):
    write({"r.jsonl": records(a="Step ⒈ of ⑵ in 한국.", b="It is.")})
    index.add(docs)
    assert find(index, "⒈") == find(index, "⑵") == find(index, "한국") == ["Step ⒈ of ⑵ in 한국."]


def test_within_applies_before_the_cut(index, docs, write, find):
    write({f"loud/{n}.txt": "Otter otter otter." for n in range(30)} | {"[old] notes/deep/q.TXT": "An otter swam far."})
    index.add(docs)
    assert index.folders() == ["[old] notes", "[old] notes/deep", "loud"]
    for glob in "[old] notes", "[old] notes/*", "*/deep/", "**/q.txt", "*q.txt":
        assert find(index, "otter", glob, limit=1) == ["An otter swam far."]
    assert find(index, "otter", "deep/*") == []


def test_a_document_is_read_whole_or_in_part(index, docs, write):
    text = "\r\n\r\n".join(f"Part {n} has a 🦦." for n in range(1100))
    write({"long.txt": text})
    index.add(docs)
    key = next(index.passages()).key
    assert "".join(passage.text for passage in index.document(key)) == text
    start = text.index("Part 700 ")
    assert [passage.number for passage in index.document(key, start, start + 25)] == [700, 701]
    with index.snapshot() as snapshot:
        assert [passage.number for passage in snapshot.passages(key, -2, 1)] == [0, 1]
        assert [passage.number for passage in snapshot.passages(key, 1099, 1105)] == [1099]
        assert snapshot.passages(key, -3, -2) == snapshot.passages("nothing", 0, 9) == []
    with pytest.raises(NotIndexedError):
        index.document("nothing")


def test_an_update_handles_only_what_changed(index, docs, write, find):
    write(
        {name: f"The {name[:-4]} file." for name in ("kept.txt", "touched.txt", "edited.txt", "moved.txt", "cut.txt")}
    )
    assert counts(index.add(docs)) == (5, 0, 0, 0)
    digest = index.info().digest
    write({"touched.txt": "The touched file."})
    assert counts(index.update()) == (0, 0, 0, 5)
    assert index.info().digest == digest
    write({"edited.txt": "The mended file.", "new.txt": "The new file."})
    (docs / "moved.txt").rename(docs / "there.txt")
    (docs / "cut.txt").unlink()
    assert counts(index.update()) == (2, 1, 2, 2)
    assert index.info().digest != digest
    assert find(index, "mended cut") == ["The mended file."]


def test_files_with_the_same_name_or_text_are_all_kept(index, docs, write):
    write({"a/notes.txt": "Same.", "b/notes.txt": "Same.", "b/r.jsonl": records(x="Same.") * 2})
    index.add(docs / "a", docs / "b")
    assert len({key for key, _ in index.passages()}) == 4


def test_ties_do_not_depend_on_the_order_of_indexing(new_location, docs, write):
    write({f"{part}/r.jsonl": records(**{f"{part}{n}": "Twin otter cubs." for n in range(40)}) for part in "ab"})
    found = []
    for order in "ab", "ba":
        index = Index(new_location())
        for part in order:
            index.add(docs / part)
        with index.snapshot() as snapshot:
            found.append(snapshot.search({"twin": 1.1, "otter": 0.7, "cub": 0.3}, 3))
    assert found[0] == found[1]


def test_a_long_tie_is_cut_where_a_full_listing_is(index, docs, write):
    write({"r.jsonl": records(best="Otter otter.", **{f"r{n}": "Otter cub." for n in range(3000)})})
    index.add(docs)
    with index.snapshot() as snapshot:
        everything = snapshot.search({"otter": 1}, 4000)
        assert everything[0].passage.origin.id == "best"
        for limit in 2, 30, 400:
            assert snapshot.search({"otter": 1}, limit) == everything[:limit]


def test_a_snapshot_outlives_updates_and_a_reader_sees_them(new_location, docs, write, find):
    location = new_location()
    reader, writer = Index(location), Index(location)
    write({"a.txt": "The gate is red."})
    writer.add(docs)
    with reader.snapshot() as old:
        write({"a.txt": "The gate is blue."})
        writer.update()
        [hit] = old.search({"gate": 1}, 5)
        assert hit.passage.text == old.passages(hit.key, 0, 0)[0].text == "The gate is red."
        assert find(reader, "gate") == ["The gate is blue."]


def test_questions_during_updates_see_whole_states(index, docs, write, find):
    def edit(rounds):
        for round in rounds:
            write({f"{name}.txt": f"Tide {round}." for name in "abc"})
            index.add(docs)

    def watch():
        while not editing.done():
            seen = find(index, "tide")
            assert len(seen) == 3 and len(set(seen)) == 1

    edit([0])
    with ThreadPoolExecutor(3) as threads:
        editing = threads.submit(edit, range(1, 9))
        for task in editing, threads.submit(watch), threads.submit(watch):
            task.result()
    assert find(index, "tide") == ["Tide 8."] * 3


def test_an_interrupted_run_keeps_its_commits_and_shows_nothing_else(index, docs, write, find, monkeypatch):
    write({f"{n}.txt": f"Buoy {n}." for n in range(4)})
    monkeypatch.setattr(sync, "COMMIT_SECONDS", 0)

    def interrupt(done, total):
        if done > total / 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        index.add(docs, progress=interrupt)
    assert sorted(find(index, "buoy")) == ["Buoy 0.", "Buoy 1."]
    assert counts(index.update()) == (2, 0, 0, 2)
    assert len(find(index, "buoy")) == 4


def test_a_bad_file_is_listed_on_every_run_until_it_is_mended(index, docs, write, find):
    write({"good.txt": "Fine.", "bad.pdf": b"%PDF-1.7 cut", "part.jsonl": records(a="Kept.") + "{", "x.jpg": b""})
    for report in index.add(docs), index.update(), index.add(docs):
        assert list(report.skipped) == [str(docs / "bad.pdf"), str(docs / "part.jsonl")]
        assert report.ignored == {".jpg": 1}
    assert find(index, "kept") == ["Kept."]
    write({"part.jsonl": records(a="Kept.", b="Mended."), "good.txt": b"\x00\x01\x02" * 50})
    assert list(index.update().skipped) == [str(docs / "bad.pdf"), str(docs / "good.txt")]
    assert find(index, "mended fine") == ["Mended."]


def test_a_file_that_fails_halfway_leaves_nothing(index, docs, write, find):
    whole = gzip.compress(records(**{f"r{n}": f"Kelp number {n} grows. " * 30 for n in range(3000)}).encode())
    write({"cut.jsonl.gz": whole[:-50], "good.txt": "Kelp is green."})
    assert list(index.add(docs).skipped) == [str(docs / "cut.jsonl.gz")]
    assert find(index, "kelp") == ["Kelp is green."]
    with index.snapshot() as snapshot:
        assert (len(snapshot), snapshot.frequencies(["kelp"])) == (1, {"kelp": 1})


def test_what_is_removed_stays_out(index, docs, write, find):
    write({"a.txt": "Crab a.", "old/b.txt": "Crab b.", "r.jsonl": records(c="Crab c.", d="Crab d.")})
    index.add(docs)
    assert index.remove(docs / "a.txt", docs / "old", "c") == 3
    assert find(index, "crab") == ["Crab d."]
    info = index.info()
    assert (info.files, info.documents, info.passages, info.sentences) == (1, 1, 1, 1)
    write({"a.txt": "Crab again.", "old/new.txt": "Crab new.", "r.jsonl": records(c="Crab c.", d="Crab dee.")})
    index.add(docs)
    assert find(index, "crab") == ["Crab dee."]
    index.add(docs / "a.txt")
    assert sorted(find(index, "crab")) == ["Crab again.", "Crab dee."]
    assert index.remove(docs) == 2
    index.update()
    assert (index.info().sources, find(index, "crab")) == ((), [])


def test_a_removal_that_is_unknown_or_ambiguous_removes_nothing(index, docs, write, find):
    write({"a.jsonl": records(x="Eel a."), "b.jsonl": records(x="Eel b."), "sub/c.txt": "Eel c."})
    index.add(docs)
    for unknown in "y", "", "~nobody-here", "y" * 300:
        with pytest.raises(NotIndexedError, match=f"'{unknown}'"):
            index.remove(docs / "a.jsonl", unknown)
    with pytest.raises(AnaphoraError, match="FILE#ID"):
        index.remove("x")
    assert index.remove(f"{docs / 'a.jsonl'}#x", "sub/c.txt") == 2
    assert find(index, "eel") == ["Eel b."]


def test_options_are_remembered_and_a_file_can_have_its_own(index, docs, write, find):
    table = "left,right\nThe port side is red.,The starboard side is green.\n"
    write({"t.csv": table, "a.txt": "Side a.", "drafts/b.txt": "Side b."})
    index.add(docs, exclude=["drafts"])
    index.add(docs / "t.csv", fields=Fields(text="right"))
    write({"more/drafts/c.txt": "Side c.", "t.csv": table.replace("green", "lit")})
    index.update()
    assert sorted(find(index, "side")) == ["Side a.", "The starboard side is lit."]
    index.add(exclude="*.csv")
    assert find(index, "side") == ["Side a."]


def test_a_missing_source_is_an_error_and_changes_nothing(index, docs, write, find, tmp_path):
    write({"a.txt": "Anchor."})
    index.add(docs)
    shutil.move(docs, tmp_path / "unmounted")
    with pytest.raises(AnaphoraError, match="Nothing was changed"):
        index.update()
    docs.mkdir()
    with pytest.raises(AnaphoraError, match="An empty folder has taken its place"):
        index.update()
    assert find(index, "anchor") == ["Anchor."]
    assert index.remove(docs) == 1


def test_links_found_while_indexing_are_kept_and_searched(index, docs, write, find):
    text = "**Ana Ruiz** was born in a port.\n\nShe studied. She sailed. She waited.\n\nShe founded Vela."
    write({"a.md": text})
    index.add(docs)
    assert "She founded Vela." not in find(index, "Ruiz")
    assert counts(index.add(docs, resolver="lappin-leass")) == (0, 1, 0, 0)
    assert "She founded Vela." in find(index, "Ruiz")
    [link] = list(index.passages())[-1].passage.links
    for mention, words in (link.anaphor, "She"), (link.antecedent, "Ana Ruiz"):
        assert mention.text == text[mention.start : mention.end] == words
    index.add(resolver="")
    assert [passage.links for _, passage in index.passages()] == [None] * 3
