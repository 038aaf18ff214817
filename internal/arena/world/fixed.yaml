# The worlds that share the form of the recorded curve, and need no seed.

recorded:
  about: One curve through the real game's arrivals, extended to all prices.
  customers: 250
  tastes: # No difference between customers could be seen.
    - &alike {archetype: Esploratore Galattico, share: 0.25, patience: 90s, rule: curve, size: 0.8, price: 0.5, prestige: 1}
    - {<<: *alike, archetype: Astrobarone}
    - {<<: *alike, archetype: Saggio del Cosmo}
    - {<<: *alike, archetype: Famiglia Orbitale}

rulebook: &rulebook
  about: "The game that the rules describe: four archetypes with budgets, and scarce supply."
  customers: 250
  # Over three times what the customers eat, but less than the field bids for, so that the lowest bids go short.
  supply: 6000
  careless: true
  tastes:
    - {<<: &all {rule: curve, orders: appeal, spread: 0.35, size: 0.8, reputation: 1},
       archetype: Esploratore Galattico, share: 0.3, budget: 150, price: 1, haste: 0.7, patience: 30s}
    - {<<: *all, archetype: Astrobarone, share: 0.2, budget: 650, price: 0.2, prestige: 1.5, haste: 1.2, patience: 20s}
    - {<<: *all, archetype: Saggio del Cosmo, share: 0.2, budget: 550, price: 0.2, prestige: 2.5, patience: 90s}
    - {<<: *all, archetype: Famiglia Orbitale, share: 0.3, budget: 280, price: 1, prestige: 1, patience: 75s}

volatile:
  <<: *rulebook
  about: The rulebook's game, with conditions that shift and news of them.
  shifting: true
