"""Lists of function words, which need no tagger: determiners, prepositions, conjunctions, auxiliaries, particles.

They lack the personal pronouns and possessives, which follow the point of view. Elided forms stand without their
apostrophe, as terms do.
"""

from stylolib.errors import Refusal

_LISTS = {
    "en": """a an the this that these those such some any no none all both each every either neither other another
        much many more most less least few enough who whom whose which what whatever whoever where when whence whither
        why how whereof wherein whereby wherefore here there hence thence thus then now so too very also only even
        still yet just quite rather ever never not nay yea again once about above across after against along amid
        among amongst around as at before behind below beneath beside besides between betwixt beyond by down during
        ere except for from in into like of off on onto out over since than through throughout till to toward towards
        under until unto up upon with within without and but or nor if unless though although because while whilst
        whether lest whereas therefore however be am is are art was were wast wert been being have has hath hast had
        having do does doth dost did didst shall shalt should will wilt would can canst cannot could may might must
        ought tis twas""",
    "fr": """le la les l un une des du de d au aux ce cet cette ces c ça cela ceci celui celle ceux celles tout toute
        tous toutes chaque chacun quelque quelques aucun aucune nul nulle tel telle tels telles même mêmes autre autres
        plusieurs quel quelle quels quelles qui que qu quoi dont où lequel laquelle lesquels on y en à après avant avec
        chez contre dans depuis dès dessous dessus devant durant entre envers hors jusque jusqu jusques malgré par parmi
        pendant pour près sans selon sous sur vers voici voilà et ou mais donc or ni car si comme quand lorsque lorsqu
        puisque puisqu quoique quoiqu parce afin tandis pourquoi comment combien ne n pas point plus moins jamais rien
        guère non oui aussi ainsi alors assez autant bien déjà encor encore enfin ici là puis peu pourtant cependant
        toutefois tant très trop toujours être suis es est sommes êtes sont étais était étaient fut furent sera seront
        serait soit soient fût été avoir ai as a avons avez ont avais avait avaient eut aura aurait ait eût eu""",
    "de": """der die das des dem den ein eine einer eines einem einen kein keine keiner keinem keinen dies diese dieser
        dieses diesem diesen jene jener jenes jeder jede jedes jedem jeden alle aller alles allem allen solche welche
        welcher welches welchem welchen dessen deren denen wer wen wem was man etwas nichts ab an am ans auf aus ausser
        bei beim bis durch für gegen hinter in im ins mit nach neben ohne seit trotz über um unter von vom vor während
        wegen zu zum zur zwischen und oder aber sondern denn doch weder dass ob weil wenn als wie da damit obgleich
        obwohl indem nachdem bevor ehe sobald wo wann warum daher darum dabei dadurch dafür daran darauf darin davon
        dazu also auch nicht noch nur schon so sehr ja nein wohl eben etwa gar ganz immer nie nun jetzt dann hier dort
        wieder zwar jedoch bin bist ist sind seid war waren wäre sei gewesen haben habe hast hat hatte hatten hätte
        werden werde wird wurde wurden würde worden kann können konnte könnte muss müssen musste soll sollen sollte
        will wollen wollte mag möchte darf""",
    "es": """el la los las lo un una unos unas al del este esta esto estos estas ese esa eso esos esas aquel aquella
        aquello todo toda todos todas cada otro otra otros otras algún alguno alguna algo nada nadie ningún ninguno
        ninguna tal tanto mismo que qué quien quién cual cuál cuyo cuya donde dónde cuando cuándo como cómo cuanto a
        ante bajo con contra de desde durante en entre hacia hasta para por según sin sobre tras y e o u ni pero mas
        sino aunque porque pues si mientras no ya más menos muy tan también tampoco aun aún así aquí allí ahora luego
        entonces nunca jamás siempre ser soy eres es somos son era eran fue fueron sea sido estar estoy está están
        estaba haber he has ha hemos han había habían hay hubo haya""",
    "it": """il lo la i gli le l un uno una del dello della dei degli delle dell al allo alla ai agli alle all dal dalla
        dai dall nel nello nella nei nelle nell sul sulla col questo questa questi queste quel quello quella quelli
        quelle ciò ogni tutto tutta tutti tutte altro altra altri alcuno alcuni nessuno nulla tale tanto che ch chi cui
        quale quali quanto dove ove onde quando come di d a ad da in con su per tra fra senza sopra sotto verso contro
        dopo e ed o né ma però se perché poiché benché mentre dunque quindi anzi non ne più meno molto già mai sempre
        ancora anche pure così qui là ora poi allora essere sono sei è siamo era erano fu sarà sia fosse stato avere ho
        hai ha abbiamo hanno aveva ebbe abbia""",
    "nl": """de het een den der des deze dit die dat zulk elk elke ieder alle alles geen enig veel meer wie wat welk
        welke waar wanneer hoe waarom men iets niets er aan achter bij binnen boven buiten door in met na naar naast om
        onder op over sinds te ten ter tegen tot tussen uit van voor zonder en of maar doch want dus noch als dan omdat
        doordat hoewel indien terwijl toen zodat niet ook nog al reeds wel toch zo zeer nu hier daar weer nooit altijd
        ben bent is was waren geweest hebben heb hebt heeft had hadden worden wordt werd werden zal zullen zou zouden
        kan kunnen kon moet moeten moest mag wil""",
    "la": """a ab abs ad adhuc an ante apud at atque ac aut autem circa contra cum cur de deinde donec dum e ex enim
        ergo et etiam etsi haud iam igitur in inde inter intra ipse ipsa ipsum ita itaque item magis modo mox nam
        namque ne nec neque nisi non num nunc ob per post postquam prae praeter pro propter quam quamquam quamvis
        quando quasi qui quae quod quem quo qua quos quas quibus cuius cui quia quidem quin quis quid quoniam quoque
        sed seu si sic sicut simul sine sive siue sub super tam tamen tamquam tum tunc ubi unde usque ut uti vel uel
        velut uelut vero uero hic haec hoc hunc hanc huius his ille illa illud idem sum es est sunt erat erant fuit
        esse sit esset""",
}
FUNCTION_WORDS = {language: frozenset(words.split()) for language, words in _LISTS.items()}


def function_words(language: str) -> frozenset[str]:
    if language not in FUNCTION_WORDS:
        raise Refusal(
            f"There is no list of function words for the language {language}: give your own word list, or use the "
            "feature function-words, which takes them from a tagger."
        )
    return FUNCTION_WORDS[language]
