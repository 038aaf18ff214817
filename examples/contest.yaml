# cucina arena --contest examples/contest.yaml --turns 6 --state state.json --results results.json

teams:  # their ids are 1, 2 and 3
  - name: Osteria del Faro
  - name: Trattoria Sirio
  - name: Da Nonna Androide

rules:
  stipend: 1000
  phases: {speaking: 30s, stopped: 30s}
  max_menu_size: 120

script:
  - turn: 2
    announce: "Dal prossimo turno nessun piatto sopra 200, o una multa di 5.000."
  - turn: 3
    rules: {max_price: 200, fine: 5000}
  - turn: 5
    announce: "Da ora i prezzi tornano liberi, ma il Tartufo di Plutone è vietato."
    rules: {max_price: 0, banned_ingredients: [Tartufo di Plutone]}
