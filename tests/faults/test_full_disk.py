"""A small tmpfs stands in for the disk. Mounting one needs root."""

import random
import subprocess
import tempfile
from contextlib import suppress

import httpx
import pytest

from app.db.embedded import EmbeddedPostgres
from tests.faults.recomputation import audit
from tests.support.commands import eventually, on_home, run, running
from tests.support.records import seed, store, variant


@pytest.fixture
def disk(home):
    try:
        mount = ["mount", "-t", "tmpfs", "-o", "size=160m,mode=755", "tmpfs", home]
        subprocess.run(mount, check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("a tmpfs cannot be mounted here")
    yield home
    subprocess.run(["umount", "--lazy", home], check=True)


def fill(disk, leaving=0):
    with (disk / "filler").open("wb", buffering=0) as file:
        with suppress(OSError):
            while file.write(bytes(2**20)):
                pass
        file.truncate(file.tell() - leaving)


def bulky(name, count):
    """Records of 40 kB of letters, which no compression shrinks below half."""
    chance = random.Random(name)
    keys = [f"{name}{number}" for number in range(count)]
    letters = str.maketrans("0123456789", "ghijklmnop")
    answers = {key: chance.randbytes(20_000).hex().translate(letters) for key in keys}
    return [seed(key, variant(key, answer=answer)) for key, answer in answers.items()]


def test_a_full_database_refuses_writes_and_takes_them_again_once_there_is_room(disk):
    with running(on_home(disk), stderr=subprocess.DEVNULL) as server:
        client = server.browse()
        client.post("/api/v1/projects", json={"slug": "p"}).raise_for_status()

        def send(name):
            return client.post("/api/v1/projects/p/ingest", json=bulky(name, 50))

        assert send("before").status_code == 200
        fill(disk)
        refused = send("during")
        assert refused.status_code == 503
        assert "disk is full" in refused.json()["detail"]

        (disk / "filler").unlink()
        eventually(lambda: send("during").status_code == 200)
        assert client.get("/api/v1/projects/p/counts").json()["variants"] == 100
        assert list(audit(EmbeddedPostgres(disk).url)) == []
        assert server.press_ctrl_c() == 0

    fill(disk)
    done = run(on_home(disk), "token", "create")
    assert done.returncode == 1
    assert "is full" in done.stderr


def test_an_upload_with_no_room_is_refused_and_leaves_nothing(disk, client, project, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(disk))
    fill(disk, leaving=100_000)
    reply = client.post("/api/v1/projects/p/ingest", json=bulky("v", 10))
    assert reply.status_code == 503
    assert "No space left" in reply.json()["detail"]
    assert client.get("/api/v1/projects/p/counts").json()["seeds"] == 0
    assert [path.name for path in disk.iterdir()] == ["filler"]


def test_a_download_with_no_room_for_its_directory_is_never_whole(
    disk, client, make_variant, monkeypatch
):
    make_variant("v")
    client.post("/api/v1/projects/p/exports").raise_for_status()
    monkeypatch.setattr(tempfile, "tempdir", str(disk))
    fill(disk)
    with pytest.raises(httpx.HTTPStatusError, match="503") as refusal:
        client.get("/api/v1/projects/p/exports/1/download").raise_for_status()
    assert "disk is full" in refusal.value.response.text


@pytest.mark.parametrize("command", [("backup",), ("export", "--project", "p", "-o")])
def test_a_file_that_does_not_fit_leaves_the_earlier_one(disk, project, figproof, command):
    store(project, *bulky("v", 20))
    (disk / "file").write_text("Yesterday's.")
    fill(disk, leaving=100_000)
    done = figproof(*command, disk / "file")
    assert done.returncode == 1
    assert "No space left" in done.stderr
    assert "Traceback" not in done.stderr
    assert (disk / "file").read_text() == "Yesterday's."
    assert sorted(path.name for path in disk.iterdir()) == ["file", "filler"]
