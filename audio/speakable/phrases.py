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
    through: str
    line: str
    negation: str


_PHRASES = {
    "en": Phrases(
        code_block="Code block on screen", identifier="an identifier", crossed_out="crossed out", done="Done",
        to_do="To do", yes="yes", no="no", check_mark="check mark", cross_mark="cross mark",
        warning="warning", less_than="less than", greater_than="greater than",
        at_most="less than or equal to", at_least="greater than or equal to", not_equal="not equal to",
        about="about", to="to", through="to", line="line", negation="not",
    ),
    "de": Phrases(
        code_block="Codeblock auf dem Bildschirm", identifier="eine Kennung", crossed_out="durchgestrichen",
        done="Erledigt", to_do="Offen", yes="ja", no="nein", check_mark="Häkchen", cross_mark="Kreuz",
        warning="Warnung", less_than="kleiner als", greater_than="größer als", at_most="kleiner gleich",
        at_least="größer gleich", not_equal="ungleich", about="etwa", to="zu", through="bis", line="Zeile",
        negation="nicht",
    ),
    "fr": Phrases(
        code_block="Bloc de code à l'écran", identifier="un identifiant", crossed_out="barré", done="Fait",
        to_do="À faire", yes="oui", no="non", check_mark="coche", cross_mark="croix", warning="attention",
        less_than="inférieur à", greater_than="supérieur à", at_most="inférieur ou égal à",
        at_least="supérieur ou égal à", not_equal="différent de", about="environ", to="vers", through="à",
        line="ligne", negation="non",
    ),
    "es": Phrases(
        code_block="Bloque de código en pantalla", identifier="un identificador", crossed_out="tachado",
        done="Hecho", to_do="Pendiente", yes="sí", no="no", check_mark="visto", cross_mark="cruz",
        warning="aviso", less_than="menor que", greater_than="mayor que", at_most="menor o igual que",
        at_least="mayor o igual que", not_equal="distinto de", about="aproximadamente", to="a", through="a",
        line="línea", negation="no",
    ),
    "it": Phrases(
        code_block="Blocco di codice sullo schermo", identifier="un identificatore", crossed_out="barrato",
        done="Fatto", to_do="Da fare", yes="sì", no="no", check_mark="spunta", cross_mark="croce",
        warning="attenzione", less_than="minore di", greater_than="maggiore di", at_most="minore o uguale a",
        at_least="maggiore o uguale a", not_equal="diverso da", about="circa", to="a", through="a",
        line="riga", negation="non",
    ),
    "pt": Phrases(
        code_block="Bloco de código na tela", identifier="um identificador", crossed_out="riscado",
        done="Feito", to_do="A fazer", yes="sim", no="não", check_mark="visto", cross_mark="xis",
        warning="aviso", less_than="menor que", greater_than="maior que", at_most="menor ou igual a",
        at_least="maior ou igual a", not_equal="diferente de", about="cerca de", to="para", through="a",
        line="linha", negation="não",
    ),
    "nl": Phrases(
        code_block="Codeblok op het scherm", identifier="een kenmerk", crossed_out="doorgestreept",
        done="Klaar", to_do="Te doen", yes="ja", no="nee", check_mark="vinkje", cross_mark="kruisje",
        warning="let op", less_than="kleiner dan", greater_than="groter dan", at_most="hoogstens",
        at_least="minstens", not_equal="ongelijk aan", about="ongeveer", to="naar", through="tot",
        line="regel", negation="niet",
    ),
    "pl": Phrases(
        code_block="Blok kodu na ekranie", identifier="identyfikator", crossed_out="przekreślone",
        done="Zrobione", to_do="Do zrobienia", yes="tak", no="nie", check_mark="ptaszek",
        cross_mark="krzyżyk", warning="uwaga", less_than="mniej niż", greater_than="więcej niż",
        at_most="najwyżej", at_least="co najmniej", not_equal="różne od", about="około", to="do",
        through="do", line="wiersz", negation="nie",
    ),
    "ru": Phrases(
        code_block="Блок кода на экране", identifier="идентификатор", crossed_out="зачёркнуто",
        done="Сделано", to_do="Не сделано", yes="да", no="нет", check_mark="галочка", cross_mark="крестик",
        warning="внимание", less_than="меньше", greater_than="больше", at_most="меньше или равно",
        at_least="больше или равно", not_equal="не равно", about="примерно", to="в", through="до",
        line="строка", negation="не",
    ),
    "uk": Phrases(
        code_block="Блок коду на екрані", identifier="ідентифікатор", crossed_out="закреслено",
        done="Зроблено", to_do="Не зроблено", yes="так", no="ні", check_mark="галочка", cross_mark="хрестик",
        warning="увага", less_than="менше", greater_than="більше", at_most="менше або дорівнює",
        at_least="більше або дорівнює", not_equal="не дорівнює", about="приблизно", to="до", through="до",
        line="рядок", negation="не",
    ),
    "zh": Phrases(
        code_block="代码见屏幕", identifier="一个标识符", crossed_out="已划掉", done="已完成", to_do="待办",
        yes="是", no="否", check_mark="对勾", cross_mark="叉号", warning="警告", less_than="小于",
        greater_than="大于", at_most="小于等于", at_least="大于等于", not_equal="不等于", about="约", to="到",
        through="到", line="行", negation="非",
    ),
    "ja": Phrases(
        code_block="コードは画面にあります", identifier="識別子", crossed_out="取り消し", done="完了",
        to_do="未完了", yes="はい", no="いいえ", check_mark="チェック", cross_mark="バツ", warning="警告",
        less_than="小なり", greater_than="大なり", at_most="小なりイコール", at_least="大なりイコール",
        not_equal="ノットイコール", about="約", to="から", through="から", line="行", negation="ノット",
    ),
    "ko": Phrases(
        code_block="코드는 화면에 있습니다", identifier="식별자", crossed_out="취소됨", done="완료",
        to_do="할 일", yes="예", no="아니요", check_mark="체크", cross_mark="엑스", warning="경고",
        less_than="작다", greater_than="크다", at_most="작거나 같다", at_least="크거나 같다",
        not_equal="같지 않다", about="약", to="에서", through="에서", line="줄", negation="아님",
    ),
}  # fmt: skip


def phrases(language: str) -> Phrases:
    """English for a language that has none: a foreign word is better than a lost "not equal"."""
    return _PHRASES.get(language, _PHRASES["en"])
