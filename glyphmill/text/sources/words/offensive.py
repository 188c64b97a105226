"""English words that the bundled list leaves out, and that made-up names must not spell."""

import re
from functools import cache

# Slurs and obscenities, each also with the usual endings. Words with a common harmless sense, such as `cracker`, stay.
OFFENSIVE = """
abo ass arse arsehole asshole bastard bimbo bitch blackamoor blowjob bohunk bollock boob boong bugger bulldyke
chinaman chinamen chink cholo cock coolie coon cretin cripple cum dago darkey darkie darky dick dickhead dildo
douche dyke eskimo fag faggot fagot gimp gippo golliwog golly gook goy goyim greaser gringo gyp gypsy gipsy haole
hebe homo honkey honkie honky hooker hottentot hun hussy injun jackass jap jewess jigaboo jism jizz kaffir kafir
kike kraut lesbo lezzie limey mammy mick midget mongolism mongoloid mulatto muzzie nance negress negro negroid
nigga niggard niggaz nigger nooky nookie octoroon ofay paki paleface papist papoose peckerwood pickaninny piccaninny
pikey piss polack poof poofter poove popery popish prick pussy quadroon queer raghead redneck redskin retard
retardate sambo schlong sheeny shemale shiksa shyster sissy skank slut sodomite spastic spaz spic spick squaw
tit titty towelhead tranny transvestite turd twat wank wetback whitey whore wog wop yid
bushman bushmen catamite coloreds gypster mohammedan mohammedanism muhammadan muhammadanism orientals retardation
"""
OFFENSIVE_PARTS = re.compile("fuck|(?<!mi)shit(?!ake)|cunt|nigg(?!l)(?<!snigg)|cocksuck|whore|bitch|slut|fagg")
_WORD = re.compile(r"[^\W\d_]+")
HARMLESS = """
abed assess booby cocked cocker cockier cockiest cocking cocky dicker dickers japed japes japing homed homer homers
homes homing homy pricked pricking prickly spiced spicer spices spicier spiciest spicing spicy titer titter titters
yiddish
"""


def is_offensive(text: str) -> bool:
    """Whether any of its words is, in any case."""
    small = text.lower()
    return bool(OFFENSIVE_PARTS.search(small)) or not _with_endings().isdisjoint(_WORD.findall(small))


@cache
def _with_endings() -> set[str]:
    endings = ("", "s", "es", "ed", "er", "ers", "ing", "y", "ier", "iest", "ish", "ly", "ism", "dom")
    stems = {form for word in OFFENSIVE.split() for form in (word, word + word[-1], re.sub("y$", "i", word))}
    stems |= {word[:-1] for word in OFFENSIVE.split() if word.endswith("ple")}
    return {stem + ending for stem in stems for ending in endings} - set(HARMLESS.split())
