"""Articles, prepositions and other words of grammar, in the languages that adverts are most often in."""

FUNCTION_WORDS = frozenset(
    """
    a an the and or but nor of in on at to for from by with within without into onto as than then so if not no any all
    both either each other others another some several multiple various more most such like e g eg i ie etc including
    include includes especially particularly via per across through over under up down out about around between is are
    was be been being have has had do does can could will would should must may you your we our us they their it its
    this that these those who which what how where when also well very least following one two three four five six seven
    eight nine ten s ll re ve
    der die das den dem des ein eine einer einem und oder mit im von vom zu zur zum für auf bei aus sowie ist sind du
    sie t
    le la les de un une et ou en avec dans sur pour est y o con el los las del para por e com em van met het een
    и или с со в на от для по
    """.split()  # noqa: SIM905
)
