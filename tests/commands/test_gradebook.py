import io

import openpyxl

from tests.by_hand import Solver
from tests.classes import Classroom, sheets, totals


async def test_the_three_sheets(room):
    await room.play(3, 1)
    book = sheets(await room.gradebook())
    assert list(book)[:3] == ["Notlar", "Yanıtlar", "Hatalar"]
    assert [(row["Toplam"], row["En çok"]) for row in book["Notlar"]] == [
        (2, 2),
        (1, 2),
        (1, 2),
        (0, 2),
    ]
    assert [row["Puan"] for row in book["Yanıtlar"]] == [1, 1, 1, 0, 1, 0, 0, 0]
    assert [(row["Soru no"], row["Seçen"]) for row in book["Hatalar"]] == [(1, 1), (2, 3)]
    assert all(row["Hata"] for row in book["Hatalar"])
    assert not any(shown.reply.file for shown in room.world.history(room.chat))


async def test_another_admin_sees_only_their_own_quizzes_until_named(world, room):
    await room.play(4)
    assert await room.gradebook(room.colleague) is None
    assert not (await world.user(2).say("/start notlar-100")).files
    await room.play(1, by=room.colleague)
    assert sum(totals(await room.gradebook(room.colleague)).values()) == 1
    await room.teacher.say("/ortak")
    await room.teacher.press("Yönetici")
    assert sum(totals(await room.gradebook(room.colleague)).values()) == 5
    await room.teacher.press("Yönetici")
    assert sum(totals(await room.gradebook(room.colleague)).values()) == 1


async def test_a_teacher_who_never_started_the_bot_gets_a_link(world, room):
    await room.play(2)
    world.unreachable.add(1)
    await room.teacher.say("/notlar")
    world.unreachable.clear()
    assert not (await room.students[0].press("Özel sohbette al")).files
    assert (await room.teacher.press("Özel sohbette al")).files
    world.admins_of[room.chat.id] = []
    assert not (await room.teacher.press("Özel sohbette al")).files


async def test_numbers_and_names(world, room):
    await room.play(4)
    await world.user(10).say("/numara 2026001 =HYPERLINK(1)")
    for student in room.students[:2]:
        await student.press("Sınıfa katıl")
    assert "başka biri de" in await world.user(11).say("/numara Zeynep Çelik, 2026001")
    assert "özelden" in await room.students[2].say("/numara 5 Ali")
    content = await room.gradebook()
    flagged = [(row["Ad"], row["Numara"]) for row in sheets(content)["Notlar"] if row["Uyarı"]]
    assert sorted(flagged) == [("=HYPERLINK(1)", "2026001"), ("Zeynep Çelik", "2026001")]
    book = openpyxl.load_workbook(io.BytesIO(content))
    assert not any(cell.data_type == "f" for sheet in book for row in sheet for cell in row)
    assert "Zeynep" not in await room.teacher.say("/puanlar")


async def test_marks_outlive_forgetting(world, room):
    await room.play(1)
    for speaker in (world.user(10), room.teacher):
        assert "sınıfa aittir" in await speaker.say("/unut")
        await speaker.press("Evet")
    assert totals(await room.gradebook())["Öğrenci 0"] == 1


async def test_erasing_a_student_and_then_the_class(world, room):
    def stored():
        return "".join(p.read_text() for p in (world.state_dir / "owners/group-100").iterdir())

    await room.play(2)
    assert "başka bir öğretmenin" in await room.colleague.say("/notsil Öğrenci 0")
    await room.teacher.say("/notsil", replied_sender=room.students[0].person)
    await room.teacher.press("Evet, sil")
    assert totals(await room.gradebook()) == {"Öğrenci 1": 1, "Öğrenci 2": 0, "Öğrenci 3": 0}
    assert "Öğrenci 0" not in stored()
    asked = await room.teacher.say("/notsil hepsi")
    await room.play(2)
    assert "eskidi" in await room.teacher.press("Evet, bütün", asked)
    await room.teacher.say("/notsil hepsi")
    await room.teacher.press("Evet, bütün")
    assert "Öğrenci" not in stored()


async def test_homework_is_in_the_gradebook_and_is_erased_with_it(world, room):
    await room.play(1)
    await room.teacher.say('/odev 2 saat "İlk ödev"')
    student = Solver(world.user(10, "Öğrenci 0"), room.chat)
    await student.open()
    await student.say("9/10")
    await student.say()
    book = sheets(await room.gradebook())
    first = book["Notlar"][0]
    assert (first["Toplam"], first["En çok"], first["İlk ödev, 12 üzerinden"]) == (2, 13, 1)
    assert [row["Puan"] for row in book["Ödev yanıtları"]] == [0, 1]
    assert book["Ödev yanıtları"][0]["Yazdığı"] == "9/10"
    assert book["Ödev tabloları"][0]["Tablo"].startswith("eğitim; yaş; cinsiyet; kabul / ")
    await room.teacher.say("/notsil Öğrenci 0")
    await room.teacher.press("Evet, sil")
    assert "9/10" not in (world.state_dir / "owners/group-100/db.json").read_text()


async def test_a_damaged_group_shuts_nobody_out_of_another(world, room):
    other = Classroom(world, -200)
    await other.teacher.say("/ornek kabul")
    for each in (room, other):
        await each.play(1)
        await each.students[0].press("Sınıfa katıl")
    (world.state_dir / "owners/group-100/db.json").write_text("{")
    world.restart()
    assert "Kaydedildi" in await world.user(10).say("/numara 7 Ali")
    assert totals((await world.user(1).say("/notlar")).files[0].content)["Ali"] == 1
