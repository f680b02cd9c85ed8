"""The words with which a site turns a reader away.

Each pattern is how a site speaks to its visitor, never a mere topic, so that an article about
paywalls or cookies does not match.
"""

import re


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_START = r"(?:^|(?<=[.!?:…] ))(?:please,? )?"
_GAP = r"[^.!?]{0,60}"
_PIECE = r"(?:article|story|post|content|page|report|piece)"
_READ_ON = (
    rf"(?:(?:continue|keep|carry on|finish) reading|continue\b"
    r"|read (?:on\b|the (?:full|rest|whole))"
    rf"|(?:read|view|see|access|unlock) (?:this|the full|the rest of (?:this|the)) {_PIECE})"
)
_PAY = (
    r"(?:subscribe|become a (?:\w+ )?(?:member|subscriber)|upgrade"
    r"|start (?:a|your) (?:free )?trial)"
)
_SIGN_IN = r"(?:(?:log|sign) ?(?:in|up)|register|create (?:a free|an|your(?: free)?) account)"

PAYWALL = _any_of(
    rf"{_START}{_PAY}{_GAP} to {_READ_ON}",
    rf"{_START}to {_READ_ON}{_GAP}(?:{_PAY}|subscription)",
    rf"{_START}(?:this|the (?:rest of (?:this|the)|full)) (?:\w+ )?{_PIECE} is {_GAP}"
    r"(?:subscribers|members|subscription)",
    rf"{_START}(?:continue|keep) reading (?:with|by|for){_GAP}(?:subscri|trial|member)",
    rf"{_START}(?:unlock (?:this|the full) {_PIECE}|(?:subscriber|member)s?[- ]only {_PIECE})",
    rf"{_START}you(?:['’]ve| have) (?:reached|read|used|hit){_GAP}"
    r"(?:limit|free (?:articles|stories))",
    r"(?:jetzt|mit \S+) weiterlesen|um (?:diesen artikel )?weiterzulesen|nur für abonnenten",
    r"réservée? aux abonnés|abonnez-vous pour lire|il vous reste [\d.,]+ ?% de cet article",
    r"suscr[ií]bete para (?:seguir|continuar)|exclusivo para (?:suscriptores|assinantes)",
    r"riservato agli abbonati|abbonati per (?:continuare|leggere)|assine para continuar",
    r"только (?:для )?подписчик|订阅后(?:继续)?阅读|付费(?:后)?阅读|有料会員限定|会員限定です",
)
LOGIN = _any_of(
    rf"{_START}{_SIGN_IN}{_GAP} to (?:{_READ_ON}|your account|view\b|see\b|access\b)",
    rf"{_START}to {_READ_ON}{_GAP}{_SIGN_IN}",
    rf"{_START}you (?:must|need to|have to) (?:be (?:logged|signed) in|{_SIGN_IN})"
    r"(?! to (?:post|comment|leave|reply))",
    r"登录后(?:查看|继续|阅读)|请先登录|ログインしてください",
    r"connectez-vous pour|inicia sesión para",
)
ROBOT_CHECK = _any_of(
    rf"(?:{_START}|, |please |we (?:just )?need to |help us )"
    r"(?:verify(?:ing)?|confirm|prove|(?:click.{0,30})?let us know|mak(?:e|ing) sure) "
    r"(?:that )?you(?: are|['’]re) (?:a |not a )?"
    r"(?:human|(?:ro)?bot)",
    rf"{_START}(?:checking (?:your browser|if the site connection)|are you a (?:robot|human))",
    r"(?:we(?:['’]ve| have)?|our systems have) detected (?:unusual|suspicious|automated)",
    r"needs to review the security of your connection|made us think you were a bot",
    rf"{_START}(?:complete the (?:security check|captcha)|press (?:&|and) hold to confirm)",
    rf"{_START}(?:sorry, )?(?:you have|your request has|access to this page has) been "
    r"(?:blocked|denied)",
    r"(?:cloudflare )?ray id:|us(?:es|ing) a security service to protect",
)
SCRIPT_SHELL = _any_of(
    rf"{_START}(?:you (?:need to|must) )?(?:enable|turn on) (?:javascript|js\b)",
    rf"{_START}(?:this|our) (?:site|website|page|app|application) (?:needs|requires)"
    rf"{_GAP}javascript",
    rf"{_START}javascript (?:is|must be|seems to be) (?:required|disabled|enabled|not available)",
    r"detected that javascript is disabled|work properly without javascript",
    rf"{_START}loading(?:\.\.\.|…)",
)
CONSENT_REQUEST = _any_of(
    rf"{_START}we(?:,| and| &)?{_GAP} (?:use|store|process|place){_GAP}"
    r"(?:cookies|device|personal data)",
    rf"{_START}(?:this|our) (?:web)?site uses cookies",
    rf"{_START}(?:by (?:clicking|choosing|selecting)|if you (?:choose|click)){_GAP}"
    r"(?:accept|agree)",
    rf"\bwir {_GAP}(?:verwenden|nutzen|setzen){_GAP}cookies|(?:verwenden|nutzen) wir{_GAP}cookies",
    rf"(?:utilisons|utilizamos|usamos|utilizziamo|gebruiken|używamy){_GAP}cookie",
    r"(?:我们使用|мы используем).{0,20}cookie",
)
CONSENT_TOPIC = _any_of(
    r"cookie|consent|privacy|partner|personal data|personali[sz]ed|legitimate interest|advertis",
    r"accept all|reject all|preferences|datenschutz|einwillig|zustimm|données|privacidad|datos",
)

# What the whole of a wall's title or heading says.
WALL_TITLES = {
    "a robot check": _any_of(
        r"just a moment|attention required|access denied|are you a (?:robot|human)",
        r"(?:security|robot|bot) check|(?:human|security) verification|pardon our interruption",
    ),
    "a login page": _any_of(
        r"(?:log|sign)[ -]?(?:in|on)(?: required| to \S+(?: \S+)?| or sign up)?"
    ),
    "an error page": _any_of(
        r"(?:(?:error )?404\W{0,3})?(?:page |file )?not found|(?:error )?404(?: error)?"
    ),
}
