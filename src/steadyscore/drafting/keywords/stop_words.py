"""Stop words: common words in adverts that name no skill."""

from steadyscore.drafting.keywords.matching import stem_word

QUALIFIER_WORDS = frozenset(
    """
    strong solid good great excellent proven deep demonstrated demonstrable extensive previous prior recent relevant
    significant advanced basic working hands practical sound thorough valid current active full high highly modern large
    complex new best general related similar equivalent comparable professional commercial real minimum required
    preferred desirable essential ideal ideally preferably plus bonus advantage nice helpful necessary experience
    experienced knowledge understanding proficiency proficient expertise expert familiarity familiar skill skills
    skilled ability able competent comfortable exposure awareness background track record command fluent fluency year
    years month months candidate candidates applicant applicants someone looking need needs needed hold possess
    demonstrate use using used know way willing willingness qualified eligible confident successful lieu subject matter
    tertiary associate demonstrates profound clear last past own how versed designation progress toward towards
    verifiable checkable exp knowing yr yrs
    sehr gute guten fundierte erste mind jahre erfahrung erfahrungen berufserfahrung kenntnisse vorteil
    expérience connaissance maîtrise ans serait obligatoire obligatoires experiencia conocimientos años mínima nivel
    alto grado опыт работы знание лет года anos conhecimento laurea diplôme bac abgeschlossene ausbildung
    """.split()  # noqa: SIM905
)
# Alone, these name no skill; at the end of a phrase ("payment systems") they add nothing.
GENERIC_NOUNS = frozenset(
    """
    tool tools technology technologies system systems platform platforms framework frameworks language languages
    practice practices principle principles concept concepts method methods methodology methodologies technique
    techniques process processes procedures standard standards environment environments setting settings field fields
    area areas discipline disciplines subject industry industries sector role roles position job work team teams project
    projects product products service services solution solutions application applications software development business
    company organisation organization organisations organizations people others clients customers users stakeholders
    partners colleagues engineers level levels degree diploma certificate certification qualification qualifications
    bachelor bachelors master masters production scale issues problems results time fundamentals approaches programs
    packages equipment operations technical engineering management design web digital content feedback features groups
    materials contributions programming control trade architecture architectures domains institutions corporations
    desktop print addition quality data code workflows health class licence license honours teammates hours higher
    history
    """.split()  # noqa: SIM905
)

PERSONAL_TRAITS = frozenset(
    """
    player attitude mindset ethic personality passion passionate motivated motivation enthusiasm initiative integrity
    communication communicator interpersonal detail starter learner teamwork flexibility creativity reliable friendly
    """.split()  # noqa: SIM905
)

# "Taking depositions" is about depositions.
COMMON_VERB_STEMS = frozenset(
    stem_word(form)
    for verb in """
    apply build collaborat conduct creat deliver develop draft gather handl implement lead maintain manag obtain operat
    oversee perform prepar provid read resolv runn support tak teach troubleshoot work writ design interpret expect led
    built run
    """.split()  # noqa: SIM905
    for form in (verb, f"{verb}ing")
)
# Written like the name of a skill, but a place, a degree, a date or a part of the advert.
NON_SKILL_NAMES = frozenset(
    """
    uk us usa eu eea emea apac europe european america american british united federal state government national bs ba
    ms ma bsc msc beng meng btech tech phd gcse gcses ged school university college cv it hr ceo cto cfo vp gs i ii iii
    iv qld nsw vic nzs monday friday saturday sunday senior junior lead principal staff manager director engineer
    developer specialist pqe
    サービス エンジニア チーム ユーザー メンバー プロジェクト システム スキル コミュニケーション プラス
    ブログ レベル ツール スクリプト アプリケーション 開発 実務 業務 運用 利用 相关 以上
    """.split()  # noqa: SIM905
)
