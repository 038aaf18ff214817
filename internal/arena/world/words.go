package world

// The words that dishes, ingredients and customers are named from.
var (
	courses = []string{
		"Brodetto", "Timballo", "Sformato", "Cacciucco", "Sartù", "Ragù", "Purè", "Soufflé", "Babà", "Tiramisù",
		"Fricassea", "Vellutata", "Crostata", "Zuppetta", "Caponata", "Focaccia", "Polenta", "Torchietti",
		"Scaloppa", "Frittella", "Millefoglie", "Consommé", "Pasticcio", "Cartoccio", "Spiedino", "Budino",
	}
	origins = []string{
		"del Faro", "dell'Astronomo", "dell’Ammiraglia", "di Ganimede", "d'Autunno Marziano", "del Perielio",
		"della Cometa Pigra", "di Città Bassa", "del Mozzo", "all’Equinozio", "di Titano", "del Cartografo",
		"della Stiva", "di Mezz'Orbita", "del Lunedì Solare", "della Nonna Androide", "di Betelgeuse",
		"del Contrabbandiere", "dell'Ultimo Molo", "di Callisto", "della Quiete", "del Viceré", "di Porto Sirio",
		"della Dogana", "dell’Eremita", "di Levante",
	}
	endings = []string{
		" in Crosta", " al Cartoccio Ionico", " Flambé", " con Brina", " alla Deriva", " a Fuoco Lento",
		" in Assenza di Peso", " per Due Soli", " sott'Olio", " all’Alba", " in Agrodolce", " della Casa",
		": Primo Atto", ": il Ritorno", ": Ricetta d'Archivio", ": Così Com’è", ", Caldo e Freddo",
		" Reale", " in Tre Cotture", " con Caffè Lunare", " senza Fretta", " di Mezzanotte", " al Vapore",
		" in Gelatina", " à la Carte", " da Viaggio",
	}

	staples = []string{
		"Aglio di Fobos", "Basilico Polare", "Burro di Cometa", "Caffè di Mercurio", "Capperi Magnetici",
		"Cardo d’Oltrespazio", "Castagne di Cerere", "Ceci Levitanti", "Cipolla a Nove Anelli", "Coda di Meteora",
		"Cozze di Encelado", "Crusca Siderale", "Datteri di Vega", "Fave del Perigeo", "Fichi Ionizzati",
		"Finocchio Boreale", "Gamberi di Europa", "Grano d'Eclissi", "Guanciale di Golem", "Lardo di Asteroide",
		"Lenticchie Binarie", "Lievito Perpetuo", "Limoni di Altair", "Mandorle di Io", "Mais Retrogrado",
		"Melanzana Nana Bruna", "Menta Criogenica", "Miele di Drone", "Mosto di Quasar", "Nocciole di Oberon",
		"Olio di Rigel", "Olive dello Zenit", "Origano Fossile", "Orzo di Tritone", "Panna di Via Lattea",
		"Patate di Regolite", "Pecorino d’Ariete", "Pepe di Antares", "Pinoli Gemelli", "Polpo a Dodici Braccia",
		"Pomodoro Gigante Rosso", "Porri del Nadir", "Ricotta di Capricorno", "Rosmarino Solare", "Salvia Ultravioletta",
		"Sardine di Mare Serenità", "Sedano Parallelo", "Semola di Saturno", "Seppia d'Ombra", "Tè di Andrite",
		"Uvetta di Deneb", "Zafferano di Mira", "Zucca Geostazionaria",
	}
	delicacies = []string{
		"Aceto Millenario", "Bottarga di Leviatano", "Brodo+", "Cacao di Lemuria", "Ginepro Proibito",
		"Marzapane Senziente", "Rabarbaro Fantasma", "Tartufo di Plutone", "Vaniglia d’Antimateria",
	}

	firstNames = []string{
		"Adelmo", "Berenice", "Calisto", "Delfina", "Ermes", "Fiamma", "Gualtiero", "Iolanda", "Lapo", "Marilù",
		"Niccolò", "Ombretta", "Pericle", "Quirina", "Raniero", "Selvaggia", "Tancredi", "Urania", "Vinicio", "Zelinda",
		"Amilcare", "Brunilde", "Celso", "Dorotea", "Evaristo", "Fedra", "Giosuè", "Ilaria", "Leandro", "Mafalda",
	}
	lastNames = []string{
		"Apogei", "Boreali", "Cometti", "D'Orbita", "Eclissi", "Fotoni", "Gravini", "Idrogeni", "Lunardi", "Meridiani",
		"Nadiri", "Orioni", "Parsecchi", "Quarzi", "Radianti", "Siderei", "Telescopi", "Uranici", "Vespri", "Zenitali",
		"Azimutti", "Bolidi", "Crateri",
	}
)
