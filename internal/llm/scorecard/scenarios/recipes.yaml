# The kitchen in which every scenario takes place. All of its dishes are on the menu.
- {name: Zuppa di Cometa, prestige: 40, ingredients: [Sale Cosmico, Acqua di Cometa, Alga Viola]}
- {name: Brodo del Pilota, prestige: 30, ingredients: [Sale Cosmico, Acqua di Cometa, Pepe Solare]}
- {name: Risotto Stellare Rosso, prestige: 72, ingredients: [Sale Cosmico, Riso di Vega, Pepe Solare]}
- {name: Risotto Stellare Blu, prestige: 75, ingredients: [Sale Cosmico, Riso di Vega, Alga Viola]}
- {name: Focaccia Orbitale, prestige: 55, ingredients: [Sale Cosmico, Farina di Meteora, Acqua di Cometa]}
- {name: Crostata Lunare, prestige: 95, ingredients: [Sale Cosmico, Farina di Meteora, Miele di Luna]}
