"""Language tags, and what ICU knows of a language."""

import re
import unicodedata


def language_tag(typed: str) -> str:
    """In BCP 47's spelling: pt_br gives pt-BR, and deu gives de."""
    import icu

    if re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8}){0,4}", typed):
        locale = icu.Locale(typed)
        if locale.getLanguage() != "und" and (locale.getLanguage() in icu.Locale.getISOLanguages() or script(typed)):
            return str(locale.toLanguageTag())
    english = icu.Locale("en")
    codes = {str(icu.Locale(code).getDisplayLanguage(english)).lower(): code for code in icu.Locale.getISOLanguages()}
    hint = f". Did you mean {codes[typed.lower()]}?" if typed.lower() in codes else ", such as de, ar or sr-Latn"
    raise ValueError(f"{typed!r} is not a language code{hint}")


def primary(language: str | None) -> str:
    return (language or "").partition("-")[0]


def is_english(language: str | None) -> bool:
    return primary(language) in ("", "en")


def script(language: str) -> str:
    """The ISO 15924 code that the tag names or implies."""
    import icu

    locale = icu.Locale(language)
    locale.addLikelySubtags()
    return str(locale.getScript())


def letters(language: str | None) -> list[str]:
    """The language's alphabet as CLDR has it, without capitals or marks. Empty if CLDR has none."""
    import icu

    language = language or "en"
    if primary(language) not in {name.partition("_")[0] for name in icu.Locale.getAvailableLocales()}:
        return []
    exemplars = icu.LocaleData(icu.Locale(language).getName()).getExemplarSet(
        0, icu.ULocaleDataExemplarSetType.ES_STANDARD
    )
    return [letter for letter in exemplars if len(letter) == 1 and unicodedata.category(letter) in ("Ll", "Lo")]
