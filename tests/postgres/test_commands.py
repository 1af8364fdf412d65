from tests.support.command import Command


def test_a_folder_moves_to_postgresql_as_the_docs_say_and_remembers_it(tmp_path, database):
    bridge, archive = Command(tmp_path / "data"), tmp_path / "demo.zip"
    with bridge.serving():
        first = bridge.json("roll", "4d")["seq"]
    bridge("campaign", "export", "demo", archive)
    with bridge.started("campaign", "import", archive, "--replace", "--keep-links", "--database", database) as run:
        _, warnings = run.communicate()
    assert run.returncode == 0, warnings
    with bridge.serving("--database", database):
        assert bridge.json("roll", "4d")["seq"] == first + 1
    assert bridge("campaign", "list").splitlines()[1].split()[:2] == ["demo", str(first + 1)]
    with bridge.serving():
        assert bridge.json("roll", "4d")["seq"] == first + 2


def test_moving_back_to_an_older_file_names_the_links_that_were_revoked_since(tmp_path, database):
    bridge, archive = Command(tmp_path / "data"), tmp_path / "home.zip"
    bridge("campaign", "create", "home")
    for seat in ("kept", "banned"):
        bridge("token", "create", "home", "--role", "player", "--seat", seat)
    bridge("campaign", "export", "home", archive)
    moving = ("campaign", "import", archive, "--replace", "--keep-links")
    with bridge.started(*moving, "--database", database) as run:
        assert "still work" not in run.communicate()[1]
    bridge("token", "revoke", "home", "--seat", "banned", "--database", database)
    bridge("campaign", "export", "home", archive, "--overwrite", "--database", database)
    with bridge.started(*moving) as run:
        assert "still work here, for banned." in run.communicate()[1]


def test_an_unused_database_and_use_files_on_sqlite_get_plain_answers(tmp_path, database):
    bridge = Command(tmp_path / "data")
    bridge("campaign", "create", "home")
    assert "holds nothing of vtt-bridge's" in bridge.fails("check", "--database", database, exit_code=1)
    assert "only servers on PostgreSQL" in bridge.fails("campaign", "use-files", "home", exit_code=1)
