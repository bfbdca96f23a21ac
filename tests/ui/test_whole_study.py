"""A study of 28 from its design to a withdrawal, through the real windows."""

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QPushButton, QSpinBox

from physiolab.acquisition.devices.simulated import simulated_specs
from physiolab.protocol.schema import load_protocol
from physiolab.workflows.session.rehearsal import rehearse
from tests.support.media import CIRCLE
from tests.ui.test_participant import words_on

pytestmark = [pytest.mark.slow, pytest.mark.timeout(300)]
KOREAN = "<b>동의</b> & 참여"
LEFT = Qt.MouseButton.LeftButton


def type_into(field, text):
    """As an input method would, since key presses cannot spell Korean."""
    field.selectAll()
    (field.insert if isinstance(field, QLineEdit) else field.insertPlainText)(text)


def design(ui):
    tab = ui.space.design
    assert tab.isVisible()
    ui.click(tab.starters["boredom"])

    def edit(row, *key, text):
        tab.parts.choose(row)
        type_into(tab.fields.controls[key], text)

    edit(1, "consent", "text", text=KOREAN)
    edit(2, "words", "stop_video", text="그만 & 보기")
    edit(4, "steps", 1, "seconds", text="0,5")
    edit(6, "steps", 3, "seconds", text="soon")
    ui.until(lambda: "steps[4].seconds is 'soon'" in tab.problem.text())
    edit(6, "steps", 3, "seconds", text="0.5")
    edit(8, "steps", 5, "scale", text="전혀\n조금\n보통\n많이\n매우")
    edit(0, "labels", "answers", text="약함 = 1, 2\n강함 = 3 4 5")
    tab.parts.choose(7)
    ui.click(
        next(b for b in tab.findChildren(QPushButton) if b.text() == "Choose…" and b.isVisible())
    )
    ui.dialog("Choose").selectFile(str(CIRCLE))
    ui.dialog("Choose").accept()
    ui.until(lambda: tab.draft.get(["steps", 4, "clips", 0, "file"]) == "media/circle.mp4")
    ui.click(tab.preview_button)
    ui.until(lambda: tab.preview.stimulus.frames > 2)
    assert "그만 && 보기" in words_on(tab.preview)
    ui.until_listening(tab.preview)
    ui.click(tab.preview.footer.buttons[0])
    ui.until(tab.preview.isHidden)
    tab.parts.choose(9)
    tab.add_button.menu().actions()[0].trigger()
    ui.click(tab.down_button)
    assert [step["id"] for step in tab.draft.get(["steps"])[-2:]] == ["debrief", "text-1"]
    ui.click(tab.remove_button)
    ui.until(lambda: tab.version.text().startswith("Version 1, not used yet"))
    assert "# The shipped picture and clips" in ui.lab.study.protocol_path.read_text("utf-8")
    assert not ui.lab.study.sessions()


def run(ui, code):
    before = ui.open(ui.space.run).before
    assert (before.protocol.currentText(), before.participant.text()) == ("This study's own", code)
    ui.click(before.start_button)
    ui.reach(None)
    assert ui.participant.text.text.text() == KOREAN
    ui.read_and_press(None)
    ui.read_and_press("instructions")
    for step in ("clip", "circle"):
        ui.watch_and_stop(step)
    ui.rate(1)
    ui.rate(5)
    ui.read_and_press("debrief")
    session = ui.session()
    ui.click(ui.space.run.after.next_button)
    return session


def review(ui):
    tab = ui.open(ui.space.sessions)

    def choose(code):
        tab.table.setCurrentItem(tab.table.findItems(code, Qt.MatchFlag.MatchExactly)[0])
        ui.until(lambda: tab.view.opened and tab.view.opened.session.participant == code)
        return tab.view.opened.session

    def exclude(what, reason):
        ui.click(tab.exclude_button)
        box = (dialog := ui.dialog("Exclude")).findChild(QComboBox)
        box.setCurrentIndex(box.findText(what, Qt.MatchFlag.MatchStartsWith))
        assert not dialog.confirm.isEnabled()
        type_into(dialog.findChild(QLineEdit), reason)
        ui.click(dialog.confirm)
        ui.until(lambda: reason in tab.view.excluded.text())

    clip, timeline = choose("P05").segments[1], tab.view.timeline
    whole = timeline.view
    ui.qtbot.keyClick(timeline, Qt.Key.Key_Plus)
    assert timeline.view[1] - timeline.view[0] == pytest.approx(whole[1] / 2)
    ui.qtbot.keyClick(timeline, Qt.Key.Key_Home)
    start, end = (QPoint(round(timeline.x_of(clip.end - back)), 80) for back in (5, 2))
    ui.qtbot.mousePress(timeline, LEFT, pos=start)
    ui.qtbot.mouseMove(timeline, end)
    ui.qtbot.mouseRelease(timeline, LEFT, pos=end)
    exclude("The selection", "<i>a cough</i>")
    ui.until(lambda: "excluded (<i>a cough</i>)" in tab.view.segments.topLevelItem(1).text(4))
    for code in ("P06", "P07"):
        choose(code)
        exclude("All of", "asleep")
    ui.click(tab.include_button)
    ui.click(ui.dialog("Include").confirm)
    choose("P08")
    ui.click(tab.correct_button)
    type_into(ui.dialog("Correct").findChild(QLineEdit), "P08b")
    ui.click(ui.dialog("Correct").confirm)
    choose("P08b")
    return choose


def test_a_study_of_28(app, study, tmp_path):
    ui = app()
    design(ui)
    ui.lab.change_devices(add=simulated_specs())
    before = ui.open(ui.space.run).before
    before.pilot.setChecked(True)
    pilot = run(ui, "PILOT1")
    before.pilot.setChecked(False)
    ui.click(before.about_button)
    ui.dialog("About").findChild(QSpinBox).setValue(24)
    ui.click(ui.dialog("About").confirm)
    first = run(ui, "P01")
    assert (pilot.header.version, first.header.version, first.demographics.age) == (None, 1, 24)
    assert (first.segments[1].answer.text, first.label(first.segments[3])) == ("전혀", "강함")
    for number in range(2, 29):
        if number == 20:
            tab = ui.open(ui.space.design)
            tab.parts.choose(3)
            type_into(tab.fields.controls["steps", 0, "title"], "안내")
            ui.until(lambda tab=tab: tab.version.text().startswith("Version 2, not used yet"))
        rehearse(study, load_protocol(study.protocol_path), f"P{number:02}", number)
    ui.lab.reload_sessions()
    assert (before.participant.text(), study.sessions()[-1].header.version) == ("P29", 2)
    choose = review(ui)

    progress = ui.open(ui.space.progress)
    ui.until(lambda: progress.exhibits)
    shown = {exhibit.title: exhibit for exhibit in progress.exhibits}
    assert progress.headline.text() == "26 of 28 participants have usable data."
    assert sorted(row[1] for row in shown["Balance of orders"].rows) == [6, 6, 7, 7]
    # Only one of the two questions was translated, so they are on two scales.
    assert [len(e.rows) for title, e in shown.items() if title.startswith("Ratings")] == [2, 1]

    train = ui.open(ui.space.train)
    ui.click(train.train_button)
    ui.until(lambda: train.results.results, 200)
    assert (train.results.results.rows, train.results.results.classes) == (51, ["약함", "강함"])
    report = train.model.with_name("report.html").read_text("utf-8")
    assert all(words in report for words in ("a pilot run", "&lt;i&gt;a cough", "asleep", "P08b"))

    transfers = ui.space.transfers
    for form in ("csv", "xdf", "bids"):
        transfers.export(form, tmp_path / form)
        assert ui.read_message("Export").startswith("Wrote 29 sessions")
    dialog = transfers.back_up(tmp_path / "backup.zip")
    for field in dialog.findChildren(QLineEdit):
        assert not dialog.confirm.isEnabled()
        type_into(field, "correct horse")
    ui.click(dialog.confirm)
    assert ui.read_message("Backup").startswith("Saved and verified")

    tab = ui.open(ui.space.sessions)
    choose("P09")
    ui.click(tab.withdraw_button)
    type_into(ui.dialog("Withdraw P09").findChild(QLineEdit), "p09")
    ui.click(ui.dialog("Withdraw P09").confirm)
    receipt = ui.read_message("Withdrawal")
    assert all(str(tmp_path / name) in receipt for name in ("csv", "xdf", "bids", "backup.zip"))
    assert (tab.table.topLevelItemCount(), "withdrawn" in train.results.caveat.text()) == (28, True)

    dialog = transfers.restore(tmp_path / "backup.zip", tmp_path / "restored")
    type_into(dialog.findChild(QLineEdit), "correct horse")
    ui.click(dialog.confirm)
    ui.until(lambda: ui.window.workspace is not ui.space)
    space = ui.window.workspace
    assert len(space.lab.listing.sessions) == 29

    (table := tmp_path / "eda.csv").write_text(
        "Zeit;Haut\n" + "".join(f"{t}00;1,{t}\n" for t in range(1, 99))
    )
    (dropped := QMimeData()).setUrls([QUrl.fromLocalFile(table)])
    space.dropEvent(
        QDropEvent(
            QPointF(), Qt.DropAction.CopyAction, dropped, LEFT, Qt.KeyboardModifier.NoModifier
        )
    )
    dialog = ui.dialog("Import 1 file")
    type_into(dialog.participant, "P30")
    dialog.roles["Zeit"].setCurrentText("Time, ms")
    dialog.roles["Haut"].setCurrentText("GSR, microsiemens")
    ui.click(dialog.confirm)
    ui.until(lambda: len(space.lab.listing.sessions) == 30)
    assert space.lab.study.sessions("P30")[0].signals[0].stream.rate == 10
