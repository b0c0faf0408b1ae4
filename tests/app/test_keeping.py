"""No work is lost."""

NIGHT = ["predictors", "doctors", "shifts", "night", "staff"]


def with_two_at_night(text):
    return text.replace("staff: 3}   # on call", "staff: 2}   # on call")


def test_saving_changes_only_what_was_edited(app, ward, ward_text):
    app.act("set_key", ward.name, path=NIGHT, value="2")
    assert ward.read_text() == ward_text
    app.act("save", ward.name)
    assert ward.read_text() == with_two_at_night(ward_text) != ward_text


def test_unsaved_edits_outlast_a_killed_server_which_opens_on_its_file(app, start_app, ward, ward_text):
    """The first server has had no chance to write anything on its way out, just as if it had been killed."""
    app.act("set_key", ward.name, path=NIGHT, value="2")
    second = start_app(ward)
    assert second.token != app.token and ward.read_text() == ward_text
    assert "2 posts" in second.request("/").text
    second.act("save", ward.name)
    assert ward.read_text() == with_two_at_night(ward_text)


def test_unsaved_edits_are_found_where_the_first_release_of_the_app_kept_them(app, ward, ward_text):
    for place, text in (("opened", ward_text), ("unsaved", with_two_at_night(ward_text))):
        (app.folder / ".crowdsim" / place).mkdir(parents=True, exist_ok=True)
        (app.folder / ".crowdsim" / place / ward.name).write_text(text)
    app.act("save", ward.name)
    assert ward.read_text() == with_two_at_night(ward_text)


def test_a_file_that_changed_on_disk_is_not_replaced_unasked(app, ward, ward_text):
    app.act("set_key", ward.name, path=NIGHT, value="2")
    ward.write_text(theirs := ward_text + "seed: 5\n")
    assert "changed by another program" in app.screen("week", ward.name)
    assert "Replace it" in app.act("save", ward.name)["ask"] and ward.read_text() == theirs
    app.act("take_from_disk", ward.name)
    assert "seed: 5" in app.screen("edit", ward.name, tab="text")
    app.act("undo", ward.name)
    app.act("save", ward.name)
    assert ward.read_text() == with_two_at_night(ward_text)


def test_a_tab_that_has_not_seen_another_tabs_edit_is_asked(app, ward, ward_text):
    seen = app.revision(ward.name)
    app.act("set_key", ward.name, "one", seen, path=NIGHT, value="4")
    assert app.act("set_key", ward.name, "one", seen, path=NIGHT, value="2") == {}
    assert "another tab" in app.act("set_key", ward.name, "two", seen, path=NIGHT, value="9")["ask"]
    assert "ask" in app.act("set_text", ward.name, "one", seen, value=ward_text)
    app.act("save", ward.name)
    assert ward.read_text() == with_two_at_night(ward_text)


def test_a_proposal_becomes_today_only_when_saved_and_a_removed_one_is_kept(app, ward, ward_text):
    app.act("set_key", ward.name, path=NIGHT, value="2")
    app.act("keep_proposal", ward.name, value="lean")
    proposal = f"{ward.stem}--lean.yaml"
    app.act("make_today", proposal)
    assert ward.read_text() == ward_text
    app.act("save", ward.name)
    assert "ask" in app.act("remove_proposal", proposal) and (app.folder / proposal).exists()
    app.act("remove_proposal", proposal, confirmed=True)
    (kept,) = app.folder.glob(f".crowdsim/removed/*{proposal}")
    assert kept.read_text() == ward.read_text() == with_two_at_night(ward_text)


def test_text_that_is_not_yaml_is_refused_and_such_a_file_can_be_mended(app, ward, ward_text):
    assert "Line 2" in app.act("set_text", ward.name, value="a: 1\nb: [")["fault"]
    ward.write_text(ward_text + "seed: [\n")
    assert "seed: [" in app.screen("edit", ward.name, tab="work")
    app.act("set_text", ward.name, value=ward_text)
    assert 'id="faults"' not in app.screen("week", ward.name)


def test_another_scenario_is_copied_in_as_a_proposal(app, ward, ward_text):
    other = ward.with_name("other ward.yaml")
    other.write_text(with_two_at_night(ward_text))
    app.act("copy_as_proposal", ward.name, value=other.name)
    assert ward.with_stem(f"{ward.stem}--other ward").read_text() == other.read_text() != ward.read_text()


def test_a_missing_file_is_found_once_it_is_put_in_the_folder(app, ward, ward_text):
    ward.write_text(ward_text.replace("accuracy:", "speed: 5km/h\n    accuracy:") + "map: {sites: late.csv}\n")
    assert "no such file" in app.screen("edit", ward.name)
    (app.folder / "late.csv").write_text("name,x,y\nnorth,0,0\n")
    assert "no such file" not in app.screen("edit", ward.name)
