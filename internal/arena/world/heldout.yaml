# The worlds that are set aside. Do not read these while you tune a policy, and never ease one.

signature:
  about: A customer judges a menu by its finest dish and its highest price, and half of them order that dish.
  customers: 250
  supply: 9000
  tastes:
    - {share: 0.5, patience: 90s, rule: logit, price_summary: highest, prestige_summary: highest, size: 1, size_cap: 60, price: 3.5, prestige: 6, reputation: 1, orders: finest}
    - {share: 0.5, patience: 90s, rule: logit, price_summary: highest, prestige_summary: highest, size: 1, size_cap: 60, price: 3.5, prestige: 6, reputation: 1}

surplus:
  about: A nested logit of what each dish is worth less its price, in which many stay at home.
  customers: 300
  tastes:
    - {share: 0.7, patience: 90s, rule: surplus, markup: 3.5, price: 1.2, size: 0.5, stay_home: 60, orders: appeal}
    - {share: 0.3, patience: 90s, rule: surplus, markup: 7, price: 0.6, size: 0.5, stay_home: 60, orders: appeal}

shortlist:
  about: A customer compares four restaurants at random, and takes the best value for money.
  customers: 250
  tastes:
    - {share: 1, patience: 90s, budget: 700, spread: 0.5, rule: power, size: 0.3, price: 1, prestige: 1.5, picks: best, considers: 4}

guidebook:
  about: A guide ranks the restaurants by the first twelve dishes of each menu, and traffic follows the rank.
  customers: 250
  rivals: [copycat, usual]
  tastes:
    - {share: 1, patience: 90s, reads: 12, rule: logit, size: 8, price: 4, prestige: 3, haste: 1, reputation: 2, picks: rank}

going-rate:
  about: Customers hardly notice a low price, but shun a menu that is dearer than the median restaurant's.
  customers: 250
  meals_hidden: true
  rivals: [copycat, undercutter, usual]
  tastes:
    - {share: 1, patience: 90s, rule: power, size: 0.7, price: 0.1, prestige: 1, loss_aversion: 3}

satisficing:
  about: A customer enters the first restaurant that is good enough, by thresholds on size, prestige and median price.
  customers: 250
  meals_hidden: true
  tastes:
    - {share: 0.5, patience: 90s, rule: power, price_summary: median, max_price: 350, spread: 0.6, min_dishes: 10}
    - {share: 0.3, patience: 90s, rule: power, price_summary: median, max_price: 600, spread: 0.4, min_dishes: 5, min_prestige: 70}
    - {share: 0.2, patience: 90s, rule: power, price_summary: median, max_price: 450, spread: 0.3, min_dishes: 50}

mixture:
  about: Bargain hunters, people who wander in anywhere, and gourmets share a town whose conditions shift.
  customers: 250
  shifting: true
  rivals: [undercutter, climber, usual]
  tastes:
    - {share: 0.35, patience: 60s, budget: 300, spread: 0.5, rule: power, price_summary: lowest, price: 1, size: 0.2, picks: best, considers: 6, thrift: 2}
    - {share: 0.3, patience: 90s, budget: 550, spread: 0.7, rule: power}
    - {share: 0.35, patience: 90s, max_price: 600, spread: 0.5, rule: power, size: 0.4, prestige: 5, reputation: 2}

ideal-price:
  about: Each customer has a price in mind, and distrusts a cheaper menu as much as a dearer one.
  customers: 250
  tastes:
    - {share: 0.6, patience: 90s, rule: power, price_summary: median, ideal_price: 180, spread: 0.4, size: 0.5, stay_home: 2}
    - {share: 0.4, patience: 90s, rule: power, price_summary: median, ideal_price: 520, spread: 0.3, size: 0.5, stay_home: 2}
