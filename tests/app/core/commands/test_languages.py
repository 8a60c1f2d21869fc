"""Commands and fixed phrases in German, French and Spanish. The utterances are model-written."""

import re
import tomllib

import pytest

from saywell.app.core import effects
from saywell.app.speech.phrases import phrase
from saywell.app.words.commands.phrasings import Situation
from saywell.app.words.commands.spoken import CONSENTS, Command, SpokenCommand, commands_in, is_correction
from saywell.resources import names_in, read_text
from tests.rig.chat import Chat

LANGUAGES = ["de", "fr", "es"]

COMMANDS = {
    Command.APPROVE: ("Okay, genehmigt.", "J’approuve.", "Sí, lo apruebo."),
    Command.YES: ("Ja, mach das.", "Oui, vas-y.", "Sí, hazlo."),
    Command.APPROVE_EDITS: (
        "Alle Änderungen genehmigen.",
        "Approuve toutes les modifications.",
        "Aprobar todos los cambios.",
    ),
    Command.ALWAYS: ("Immer erlauben.", "Toujours autoriser.", "Permitir siempre."),
    Command.DENY: ("Nein, ablehnen.", "Je refuse.", "No lo apruebo."),
    Command.NO: ("Lieber nicht.", "Non.", "No lo hagas."),
    Command.READ_REQUEST: ("Lies es mir vor.", "Lis-le-moi.", "Léemelo."),
    Command.STOP: ("Stopp, hör auf!", "Bon, arrête !", "¡Vale, para!"),
    Command.SCRATCH: ("Ach, vergiss es.", "Laisse tomber.", "Olvídalo."),
    Command.PAUSE: ("Warte mal kurz.", "Attends une seconde.", "Espera un momento."),
    Command.GO_ON: ("Lies bitte weiter.", "Continue, s'il te plaît.", "Sigue leyendo."),
    Command.SKIP: ("Überspring das.", "Saute ça.", "Sáltate eso."),
    Command.BACK: ("Einen Satz zurück.", "Reviens en arrière.", "Vuelve atrás."),
    Command.SLOWER: (
        "Kannst du bitte etwas langsamer sprechen?",
        "Tu peux parler moins vite ?",
        "¿Puedes hablar más despacio?",
    ),
    Command.FASTER: ("Schneller, bitte.", "Un peu plus vite.", "Un poco más rápido."),
    Command.LOUDER: ("Sprich lauter.", "Monte le son.", "Sube el volumen."),
    Command.QUIETER: ("Nicht so laut.", "Moins fort.", "Más bajo, por favor."),
    Command.REPEAT_QUESTION: ("Wie war die Frage?", "Répète la question.", "¿Cuál era la pregunta?"),
    Command.REPEAT: ("Kannst du das bitte nochmal sagen?", "Pouvez-vous répéter ?", "¿Puedes repetirlo?"),
    Command.READ_FULL: (
        "Lies mir die ganze Antwort vor.",
        "Lis-moi toute la réponse.",
        "Léeme la respuesta completa.",
    ),
    Command.NEXT_POINT: ("Nächster Punkt.", "Point suivant.", "Siguiente punto."),
    Command.NEXT_SECTION: (
        "Lies den nächsten Abschnitt vor.",
        "Passe à la section suivante.",
        "Lee la siguiente sección.",
    ),
    Command.NEXT_PARAGRAPH: ("Nächster Absatz.", "Paragraphe suivant.", "Siguiente párrafo."),
    Command.COPY_COMMAND: ("Kopier den Befehl.", "Copie la commande.", "Copia el comando."),
    Command.COPY_RESPONSE: ("Kopiere das.", "Copie ça.", "Cópialo."),
    Command.STATUS: ("Was machst du gerade?", "Où en es-tu ?", "¿Qué estás haciendo?"),
    Command.PROGRESS: ("Bist du schon fertig?", "Ça avance ?", "¿Cómo va?"),
    Command.CHANGES: ("Was hast du geändert?", "Qu'est-ce que tu as changé ?", "¿Qué has cambiado?"),
    Command.SEND: ("Schick es ab.", "Envoie-le.", "Envíalo."),
    Command.DISCARD: ("Entwurf verwerfen.", "Efface le brouillon.", "Descártalo."),
    Command.RETRY: ("Versuch's noch mal.", "Réessaie.", "Inténtalo de nuevo."),
    Command.NEW_CONVERSATION: ("Neues Gespräch.", "Nouvelle conversation.", "Nueva conversación."),
    Command.PLAN_MODE: ("Wechsle in den Planmodus.", "Passe en mode plan.", "Activa el modo plan."),
    Command.STOP_LISTENING: ("Mikrofon aus.", "Arrête d'écouter.", "Deja de escuchar."),
    Command.HELP: ("Was kann ich sagen?", "Qu'est-ce que je peux dire ?", "¿Qué puedo decir?"),
}
EXAMPLES = {SpokenCommand(command): words for command, words in COMMANDS.items()} | {
    SpokenCommand(Command.CONFIRM, 47): (
        "Bestätige siebenundvierzig.",
        "Je confirme quarante-sept.",
        "Confirmo cuarenta y siete.",
    ),
    SpokenCommand(Command.CONFIRM, 97): (
        "Bestätigen, neun sieben.",
        "Confirmer quatre-vingt-dix-sept.",
        "Confirmar 97.",
    ),
    SpokenCommand(Command.READ_POINT, 2): (
        "Lies den zweiten Punkt vor.",
        "Lis le 2e point.",
        "Lee la segunda opción.",
    ),
    SpokenCommand(Command.READ_SECTION, -1): (
        "Lies den letzten Abschnitt.",
        "Lis la dernière partie.",
        "Lee la última sección.",
    ),
    SpokenCommand(Command.READ_PARAGRAPH, 3): (
        "Lies den 3. Absatz vor.",
        "Lis le troisième paragraphe.",
        "Lee el tercer párrafo.",
    ),
    SpokenCommand(Command.READ_HEADING, text="tests"): (
        "Lies den Teil über die Tests vor.",
        "Lis la partie sur les tests.",
        "Lee la parte sobre los tests.",
    ),
    SpokenCommand(Command.ASKING_MODE): ("Planmodus beenden.", "Passe en mode manuel.", "Sal del modo plan."),
    SpokenCommand(Command.WHICH_MODE): (
        "In welchem Modus bist du?",
        "Dans quel mode es-tu ?",
        "¿En qué modo estás?",
    ),
    SpokenCommand(Command.MODE, text="auto"): ("Modus Auto.", "Passe en mode auto.", "Modo auto."),
    SpokenCommand(Command.MODEL, text="opus"): (
        "Nimm das Modell Opus.",
        "Utilise le modèle Opus.",
        "Usa el modelo Opus.",
    ),
    SpokenCommand(Command.SWITCH, text="shop"): (
        "Wechsle zu Shop.",
        "Passe au projet Shop.",
        "Cambia a Shop.",
    ),
    SpokenCommand(Command.DENY, text="pytest"): ("Ablehnen, pytest", "Je refuse, pytest", "Denegar, pytest"),
}

REQUESTS = {
    "de": [
        "Stopp den Server.",
        "Mach die Abfrage schneller.",
        "Kopiere die Datei nach Docs.",
        "Lies die Konfiguration.",
        "Warte auf den Build.",
        "Genehmige den Pull Request.",
    ],
    "fr": [
        "Arrête le serveur.",
        "Continue la migration.",
        "Copie le fichier.",
        "Lis le fichier de configuration.",
        "Annule le dernier commit.",
        "Approuve la pull request.",
    ],
    "es": [
        "Para el servidor.",
        "No uses pytest.",
        "No espera al servidor.",
        "Copia el archivo.",
        "Vamos a probar.",
        "Sigue con la migración.",
        "Aprueba el pull request.",
    ],
}


def loaded(folder, language):
    return tomllib.loads(read_text(f"{folder}/{language}.toml"))


def test_a_language_has_both_commands_and_phrases():
    assert sorted(names_in("commands")) == sorted(names_in("phrases")) == sorted(["en", *LANGUAGES])


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_phrase_and_command_is_translated_with_the_same_fields(language):
    def fields(phrases):
        return {name: sorted(re.findall(r"{\w+}", text)) for name, text in phrases.items()}

    assert fields(loaded("phrases", language)) == fields(loaded("phrases", "en"))
    for table in ("commands", "prefixes"):
        assert loaded("commands", language)[table].keys() == loaded("commands", "en")[table].keys()


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_command_is_understood(language):
    said = {meant: words[LANGUAGES.index(language)] for meant, words in EXAMPLES.items()}
    assert [words for meant, words in said.items() if meant not in commands_in(words, language)] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_request_that_begins_like_a_command_is_neither_one_nor_a_correction(language):
    assert [w for w in REQUESTS[language] if commands_in(w, language) or is_correction(w, language)] == []


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("de", "Nicht genehmigen."),
        ("de", "Ich genehmige das nicht."),
        ("de", "Nein, genehmigen."),
        ("fr", "Je n'approuve pas."),
        ("fr", "J'approuve pas."),
        ("fr", "Non approuvé."),
        ("es", "No aprobado."),
        ("es", "No, apruebo."),
        ("es", "A probar."),
        ("es", "No confirmo 47."),
    ],
)
def test_a_negated_consent_is_no_consent(language, words):
    assert not {found.command for found in commands_in(words, language)} & set(CONSENTS)


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("de", "Nein, warte, nenn es Summe."),
        ("fr", "Non, attends, appelle-le total."),
        ("es", "No, espera, llámalo total."),
    ],
)
def test_a_correction_is_understood(language, words):
    assert is_correction(words, language)


@pytest.mark.parametrize("language", ["en", *LANGUAGES])
def test_what_the_help_and_the_prompts_tell_the_user_to_say_is_a_command(language):
    def commands_among(text):
        words = text.split()
        runs = (" ".join(words[i : i + n]) for i in range(len(words)) for n in range(1, 6))
        return {found.command for run in runs for found in commands_in(run, language, [Situation.SPEAKING])}

    assert commands_among(phrase("approve_or_deny", language)) >= {Command.APPROVE, Command.DENY}
    assert commands_among(phrase("confirm_or_deny", language)) >= {Command.CONFIRM, Command.DENY}
    assert Command.STOP in commands_among(phrase("still_working", language))
    assert commands_among(phrase("help", language)) >= commands_among(phrase("help")) & COMMANDS.keys() - {
        Command.YES
    }


def test_an_edit_is_asked_for_and_approved_in_german():
    chat = Chat(language="de", folder="/shop")
    chat.user_says("Korrigiere die Summe")
    chat.agent_asks_to_edit("/shop/cart.py")
    assert " ".join(chat.listen()).endswith("Genehmigen oder ablehnen?")
    assert chat.done(effects.Play)[-1].language == "de"
    chat.user_says("Genehmigt.")
    assert chat.verdicts == ["approved"]
