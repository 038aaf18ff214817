# The worlds that a policy may be tuned on. builtin.go gives the rule that divides them.

logit:
  about: A multinomial logit, linear in the menu's size, mean price, mean prestige and reputation.
  customers: 250
  tastes:
    - {share: 1, patience: 90s, rule: logit, size: 3, size_cap: 100, price: 4, prestige: 4, reputation: 2}

archetypes:
  about: Each archetype chooses by a rule of its own, so it pays to know who is who.
  customers: 250
  tastes:
    - {archetype: Esploratore Galattico, share: 0.35, patience: 30s, budget: 140, spread: 0.3, rule: power, size: 0.3, price: 1.5, haste: 1, price_floor: 30}
    - {archetype: Astrobarone, share: 0.15, patience: 20s, rule: logit, size: 0.5, size_cap: 100, price: 1, prestige: 6, haste: 3, reputation: 3}
    - {archetype: Saggio del Cosmo, share: 0.2, patience: 90s, budget: 700, spread: 0.3, min_prestige: 72, rule: curve, size: 0.6, price: 0.2, prestige: 3, orders: appeal}
    - {archetype: Famiglia Orbitale, share: 0.3, patience: 75s, spread: 0.4, rule: bargains, markup: 3.5, size: 0.8}

fair-price:
  about: A customer counts the dishes that are fairly priced for their prestige, and orders one of those.
  customers: 250
  meals_hidden: true
  tastes:
    - {share: 1, patience: 90s, rule: bargains, markup: 5, spread: 0.7, size: 0.7, reputation: 1, stay_home: 10}

herding:
  about: Customers follow the last turn's crowds, and mind reputation.
  customers: 250
  meals_hidden: true
  tastes:
    - {share: 1, patience: 90s, rule: logit, size: 1, size_cap: 120, price: 3, prestige: 2, reputation: 3, herding: 0.55}

regulars:
  about: Most customers go back to their last restaurant, until it puts up its prices.
  customers: 350
  rivals: [climber, usual]
  tastes:
    - {share: 1, patience: 90s, rule: power, size: 0.6, price: 1.4, prestige: 1.5, reputation: 1, price_floor: 60, loyalty: 0.75}

elimination:
  about: A customer drops the worse half of the restaurants by size, price and prestige, in an order of their own.
  customers: 250
  rivals: [climber, usual]
  tastes:
    - {share: 1, patience: 90s, budget: 750, spread: 0.5, rule: elimination}

craving:
  about: A customer wants one recipe, and compares the restaurants that list it, or stays at home.
  customers: 250
  rivals: [undercutter, usual]
  tastes:
    - {share: 1, patience: 90s, rule: craving, markup: 7, price: 0.8, orders: appeal}

overload:
  about: Long menus put customers off, and they order the cheaper dishes more often.
  customers: 250
  supply: 7000
  tastes:
    - {share: 1, patience: 90s, budget: 650, spread: 0.6, rule: power, size: 1, overload: 4, price: 0.7, prestige: 2, price_floor: 40, thrift: 1}
