"""The few words that stand in for marks, in each language. The translations are model-written."""

from typing import NamedTuple


class Phrases(NamedTuple):
    code_block: str
    identifier: str
    crossed_out: str
    done: str
    to_do: str
    yes: str
    no: str
    check_mark: str
    cross_mark: str
    warning: str
    less_than: str
    greater_than: str
    at_most: str
    at_least: str
    not_equal: str
    about: str
    to: str
    line: str
    negation: str


_PHRASES = {
    "en": "Code block on screen|an identifier|crossed out|Done|To do|yes|no|check mark|cross mark|warning"
    "|less than|greater than|less than or equal to|greater than or equal to|not equal to|about|to|line|not",
    "de": "Codeblock auf dem Bildschirm|eine Kennung|durchgestrichen|Erledigt|Offen|ja|nein|Häkchen|Kreuz"
    "|Warnung|kleiner als|größer als|kleiner gleich|größer gleich|ungleich|etwa|zu|Zeile|nicht",
    "fr": "Bloc de code à l'écran|un identifiant|barré|Fait|À faire|oui|non|coche|croix|attention"
    "|inférieur à|supérieur à|inférieur ou égal à|supérieur ou égal à|différent de|environ|vers|ligne|non",
    "es": "Bloque de código en pantalla|un identificador|tachado|Hecho|Pendiente|sí|no|visto|cruz|aviso"
    "|menor que|mayor que|menor o igual que|mayor o igual que|distinto de|aproximadamente|a|línea|no",
    "it": "Blocco di codice sullo schermo|un identificatore|barrato|Fatto|Da fare|sì|no|spunta|croce"
    "|attenzione|minore di|maggiore di|minore o uguale a|maggiore o uguale a|diverso da|circa|a|riga|non",
    "pt": "Bloco de código na tela|um identificador|riscado|Feito|A fazer|sim|não|visto|xis|aviso"
    "|menor que|maior que|menor ou igual a|maior ou igual a|diferente de|cerca de|para|linha|não",
    "nl": "Codeblok op het scherm|een kenmerk|doorgestreept|Klaar|Te doen|ja|nee|vinkje|kruisje|let op"
    "|kleiner dan|groter dan|hoogstens|minstens|ongelijk aan|ongeveer|naar|regel|niet",
    "pl": "Blok kodu na ekranie|identyfikator|przekreślone|Zrobione|Do zrobienia|tak|nie|ptaszek|krzyżyk"
    "|uwaga|mniej niż|więcej niż|najwyżej|co najmniej|różne od|około|do|wiersz|nie",
    "ru": "Блок кода на экране|идентификатор|зачёркнуто|Сделано|Не сделано|да|нет|галочка|крестик|внимание"
    "|меньше|больше|меньше или равно|больше или равно|не равно|примерно|в|строка|не",
    "uk": "Блок коду на екрані|ідентифікатор|закреслено|Зроблено|Не зроблено|так|ні|галочка|хрестик|увага"
    "|менше|більше|менше або дорівнює|більше або дорівнює|не дорівнює|приблизно|до|рядок|не",
    "zh": "代码见屏幕|一个标识符|已划掉|已完成|待办|是|否|对勾|叉号|警告|小于|大于|小于等于|大于等于|不等于|约|到|行|非",
    "ja": "コードは画面にあります|識別子|取り消し|完了|未完了|はい|いいえ|チェック|バツ|警告"
    "|小なり|大なり|小なりイコール|大なりイコール|ノットイコール|約|から|行|ノット",
    "ko": "코드는 화면에 있습니다|식별자|취소됨|완료|할 일|예|아니요|체크|엑스|경고"
    "|작다|크다|작거나 같다|크거나 같다|같지 않다|약|에서|줄|아님",
}
_BY_LANGUAGE = {language: Phrases(*words.split("|")) for language, words in _PHRASES.items()}


def phrases(language: str) -> Phrases:
    """English for a language that has none: a foreign word is better than a lost "not equal"."""
    return _BY_LANGUAGE.get(language, _BY_LANGUAGE["en"])
