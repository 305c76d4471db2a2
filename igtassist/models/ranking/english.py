"""English inflection, as a head start. Endings in any other translation language are learned from the corpus."""

# How likely a word with an ending is to have this in its place in the dictionary.
ENDINGS = {
    ("s", ""): 0.7,
    ("ies", "y"): 1.5,
    ("ied", "y"): 2.0,
    ("ed", ""): 0.8,
    ("d", ""): 0.2,
    ("ing", ""): 0.8,
    ("ing", "e"): 0.4,
}

_IRREGULAR = """
be:am,is,are,was,were,been become:became begin:began,begun bend:bent bind:bound bite:bit,bitten blow:blew,blown
break:broke,broken bring:brought build:built burn:burnt buy:bought catch:caught child:children choose:chose,chosen
come:came die:died,dying dig:dug do:did,does,done,doing draw:drew,drawn drink:drank,drunk drive:drove,driven
eat:ate,eaten fall:fell,fallen feed:fed feel:felt fight:fought find:found flee:fled fly:flew,flown,flies
foot:feet forget:forgot,forgotten freeze:froze,frozen get:got,gotten give:gave,given go:went,gone,goes,going
grow:grew,grown hang:hung have:has,had hear:heard hide:hid,hidden hold:held keep:kept knife:knives know:knew,known
lay:laid lead:led leaf:leaves leave:left lie:lay,lain,lying light:lit lose:lost make:made man:men meet:met
mouse:mice pay:paid ride:rode,ridden rise:rose,risen run:ran say:said see:saw,seen seek:sought sell:sold send:sent
sew:sewn shake:shook shoot:shot sing:sang,sung sink:sank,sunk sit:sat sleep:slept speak:spoke,spoken spend:spent
stand:stood steal:stole,stolen stick:stuck strike:struck swim:swam take:took,taken teach:taught tear:tore,torn
tell:told think:thought throw:threw,thrown tie:tied,tying tooth:teeth understand:understood wake:woke,woken
wear:wore,worn weave:wove,woven weep:wept wife:wives win:won wolf:wolves woman:women write:wrote,written
"""
LEMMAS = {
    form: lemma for entry in _IRREGULAR.split() for lemma, forms in [entry.split(":")] for form in forms.split(",")
}
