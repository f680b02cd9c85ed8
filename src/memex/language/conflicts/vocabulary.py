"""Which verbs and nouns allow one value only, and which words tie a statement to its moment."""

from memex.language.conflicts.words import stems

# Verbs of what happens to a thing once.
ONCE_ANYWHERE = stems(
    """born die founded invent discover assassinate murder execute sink demolish dissolve abolish
    bury coin complete paint sculpt"""
)
MADE = stems(
    """founded invent discover write direct design compose paint sculpt create build coin
    assassinate murder"""
)
DATED = (ONCE_ANYWHERE | MADE) | stems(
    """open release publish launch premiere form incorporate inaugurate unveil introduce
    begin end destroy ratify enact patent marry acquire"""
)
# "The bridge opened" is said of the bridge, but "Holt wrote" is not said of what was written.
INTRANSITIVE = stems("die open launch premiere form begin end sink")
SHARED = stems("founded founder")
SEATED = stems("based locate situate")
PLACED = SEATED | stems("born die founded bury")
ONE_OFF = DATED | PLACED | stems("win")

# Verbs of states, which a denial contradicts even when both are in the past tense.
LASTING = stems("be have support contain include need use own exist belong")

EMPTY_VERBS = stems("be have measure stand")
MEASURING = EMPTY_VERBS | stems(
    """weigh span contain hold seat cover consist comprise employs house carry stretch extend boil
    melt orbit"""
)
TOTALLING = stems("earn gross produce win cost last report")
# Totals that are final once they are in the past tense.
FINAL = stems("have contain consist comprise cost last")
HEADCOUNTS = stems("employee population people member student store branch")

SOLE_ROLES = stems("founder author inventor creator architect composer father mother birthplace")
OFFICES = stems("capital ceo president mayor chairman")

# What is counted again and again, so that two figures are two moments.
RUNNING = stems(
    """price share stock worth value valuation cap toll dead death case injury victim missing point
    goal win loss game run yard assist rebound touchdown sack vote lead poll rating user follower
    subscriber customer download view star old age up down ahead behind left remaining sale off
    available discount chance percent"""
)
WEEKDAYS = frozenset("monday tuesday wednesday thursday friday saturday sunday".split())
PASSING = WEEKDAYS | frozenset(
    """now today tonight yesterday tomorrow currently recently already yet still far last next ago
    latest current again week month season quarter then later sometimes often""".split()
)
KINDS_OF_THING = stems(
    """company firm startup band novel novella book film poem play album song game city town
    language library project ship writer author engineer scientist mathematician"""
)
# Words whose meaning lies outside the sentence.
POINTERS = frozenset(
    "this these those here there it them him they he she we us our such another other".split()
)
INDEFINITE = frozenset("a an one some many most several few no another each not".split())
FILLERS = frozenset(
    """the a an of 's , . ; : - – — ! and no any its his her their also officially originally
    formally actually exactly total indeed""".split()
)
