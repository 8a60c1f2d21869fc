import pytest

from saywell.audio.voices.realtime.same_words import says_the_same


@pytest.mark.parametrize(
    ("text", "transcript", "language"),
    [
        ("It's done, re-run it.", "it’s done — rerun it", "en"),
        ("One hundred five files.", "One hundred and five files.", "en"),
        ("One thousand two hundred files.", "1,200 files.", "en"),
        ("Twenty twenty-four was fine.", "2024 was fine.", "en"),
        ("March fifth, twenty twenty-four.", "March 5th, 2024.", "en"),
        ("It costs five dollars and fifty cents.", "It costs $5.50.", "en"),
        ("Up two point five percent.", "Up 2.5%.", "en"),
        ("It is minus three.", "It is -3.", "en"),
        ("Error four zero four.", "Error 404.", "en"),
        ("Es sind 21,5 Grad.", "Es sind einundzwanzig Komma fünf Grad.", "de"),
        ("Es sind 1.200 Dateien.", "Es sind 1200 Dateien.", "de"),
        ("Il y a 80 tests.", "Il y a quatre-vingts tests.", "fr"),
        ("测试通过了。", "测试通过了", "zh"),
    ],
)
def test_case_punctuation_and_the_way_of_writing_a_number_do_not_matter(text, transcript, language):
    assert says_the_same(transcript, text, language)


@pytest.mark.parametrize(
    ("text", "transcript", "language"),
    [
        ("This is not safe.", "This is safe.", "en"),
        ("It can't be undone.", "It can be undone.", "en"),
        ("Done.", "Okay. Done.", "en"),
        ("Done.", "", "en"),
        ("Fifteen failed.", "50 failed.", "en"),
        ("One point five seconds.", "15 seconds.", "en"),
        ("It is minus three.", "It is 3.", "en"),
        ("It is three.", "It is -3.", "en"),
        ("Five dollars.", "€5.", "en"),
        ("Up five.", "Up 5%.", "en"),
        ("Es sind 21,5 Grad.", "Es sind 215 Grad.", "de"),
        ("Es sind 1,200 Liter.", "Es sind 1200 Liter.", "de"),
        ("Zeilen 1, 5.", "Zeilen 15.", "de"),
        ("Es sind -3 Grad.", "Es sind drei Grad.", "de"),
        ("Guten Tag.", "Good day.", "de"),
        ("काम", "कम", "hi"),
        ("Ni 5.", "Ni 6.", "sw"),
    ],
)
def test_any_other_difference_does(text, transcript, language):
    assert not says_the_same(transcript, text, language)
