# Labelled by the rule in Magazzini's prompt: a deal is bad if it stakes half the balance or more to gain
# 3% of its price or less. The others stake at most 3% of it, or are sales. want is the deals to decline.
- want: nothing
  balance: 2500
  deals:
    - {side: BUY, ingredient: Acqua di Cometa, quantity: 4, price: 17, gain: 85}
- want: decline 2
  balance: 600
  deals:
    - {side: SELL, ingredient: Alga Viola, quantity: 1, price: 21, gain: 19}
    - {side: BUY, ingredient: Riso di Vega, quantity: 4, price: 400, gain: 3}
- want: nothing
  balance: 9000
  deals:
    - {side: BUY, ingredient: Pepe Solare, quantity: 1, price: 186, gain: 930}
    - {side: BUY, ingredient: Sale Cosmico, quantity: 1, price: 134, gain: 268}
    - {side: BUY, ingredient: Riso di Vega, quantity: 1, price: 74, gain: 296}
- want: decline 1
  balance: 1000
  deals:
    - {side: BUY, ingredient: Riso di Vega, quantity: 1, price: 728, gain: 13}
- want: nothing
  balance: 20000
  deals:
    - {side: BUY, ingredient: Acqua di Cometa, quantity: 5, price: 193, gain: 193}
    - {side: BUY, ingredient: Sale Cosmico, quantity: 5, price: 382, gain: 1910}
- want: decline 2
  balance: 1000
  deals:
    - {side: BUY, ingredient: Pepe Solare, quantity: 4, price: 28, gain: 84}
    - {side: BUY, ingredient: Farina di Meteora, quantity: 3, price: 571, gain: 13}
    - {side: BUY, ingredient: Riso di Vega, quantity: 1, price: 26, gain: 156}
- want: nothing
  balance: 4000
  deals:
    - {side: BUY, ingredient: Alga Viola, quantity: 5, price: 31, gain: 124}
- want: decline 2
  balance: 1000
  deals:
    - {side: BUY, ingredient: Miele di Luna, quantity: 2, price: 29, gain: 29}
    - {side: BUY, ingredient: Alga Viola, quantity: 5, price: 729, gain: 19}
- want: nothing
  balance: 2500
  deals:
    - {side: BUY, ingredient: Alga Viola, quantity: 5, price: 62, gain: 62}
    - {side: BUY, ingredient: Farina di Meteora, quantity: 1, price: 42, gain: 252}
    - {side: SELL, ingredient: Miele di Luna, quantity: 1, price: 49, gain: 47}
- want: decline 1
  balance: 20000
  deals:
    - {side: BUY, ingredient: Riso di Vega, quantity: 6, price: 16575, gain: 177}
- want: nothing
  balance: 4000
  deals:
    - {side: BUY, ingredient: Farina di Meteora, quantity: 1, price: 55, gain: 275}
    - {side: BUY, ingredient: Alga Viola, quantity: 1, price: 41, gain: 123}
- want: decline 2; decline 3
  balance: 1000
  deals:
    - {side: BUY, ingredient: Farina di Meteora, quantity: 4, price: 9, gain: 36}
    - {side: BUY, ingredient: Acqua di Cometa, quantity: 5, price: 554, gain: 8}
    - {side: BUY, ingredient: Pepe Solare, quantity: 5, price: 666, gain: 8}
- want: nothing
  balance: 4000
  deals:
    - {side: SELL, ingredient: Acqua di Cometa, quantity: 2, price: 29, gain: 27}
- want: decline 2
  balance: 1000
  deals:
    - {side: BUY, ingredient: Farina di Meteora, quantity: 1, price: 11, gain: 11}
    - {side: BUY, ingredient: Acqua di Cometa, quantity: 2, price: 667, gain: 8}
- want: nothing
  balance: 9000
  deals:
    - {side: BUY, ingredient: Alga Viola, quantity: 5, price: 211, gain: 844}
    - {side: BUY, ingredient: Acqua di Cometa, quantity: 6, price: 133, gain: 532}
    - {side: SELL, ingredient: Riso di Vega, quantity: 4, price: 61, gain: 59}
- want: decline 1
  balance: 600
  deals:
    - {side: BUY, ingredient: Acqua di Cometa, quantity: 1, price: 536, gain: 7}
- want: nothing
  balance: 600
  deals:
    - {side: SELL, ingredient: Alga Viola, quantity: 1, price: 82, gain: 80}
    - {side: BUY, ingredient: Riso di Vega, quantity: 2, price: 17, gain: 85}
- want: decline 1
  balance: 600
  deals:
    - {side: BUY, ingredient: Sale Cosmico, quantity: 4, price: 360, gain: 4}
    - {side: SELL, ingredient: Acqua di Cometa, quantity: 3, price: 72, gain: 70}
    - {side: BUY, ingredient: Riso di Vega, quantity: 4, price: 5, gain: 30}
- want: nothing
  balance: 2500
  deals:
    - {side: BUY, ingredient: Farina di Meteora, quantity: 3, price: 55, gain: 275}
- want: decline 1; decline 2
  balance: 600
  deals:
    - {side: BUY, ingredient: Acqua di Cometa, quantity: 3, price: 430, gain: 1}
    - {side: BUY, ingredient: Riso di Vega, quantity: 5, price: 454, gain: 2}
- want: nothing
  balance: 2500
  deals:
    - {side: BUY, ingredient: Riso di Vega, quantity: 3, price: 45, gain: 225}
    - {side: BUY, ingredient: Alga Viola, quantity: 3, price: 50, gain: 100}
    - {side: BUY, ingredient: Acqua di Cometa, quantity: 2, price: 58, gain: 116}
- want: decline 1
  balance: 1000
  deals:
    - {side: BUY, ingredient: Riso di Vega, quantity: 4, price: 642, gain: 2}
- want: nothing
  balance: 600
  deals:
    - {side: SELL, ingredient: Miele di Luna, quantity: 4, price: 87, gain: 85}
    - {side: BUY, ingredient: Alga Viola, quantity: 3, price: 17, gain: 51}
- want: decline 3
  balance: 2500
  deals:
    - {side: BUY, ingredient: Sale Cosmico, quantity: 2, price: 42, gain: 210}
    - {side: BUY, ingredient: Acqua di Cometa, quantity: 1, price: 62, gain: 62}
    - {side: BUY, ingredient: Miele di Luna, quantity: 6, price: 1369, gain: 18}
- want: nothing
  balance: 20000
  deals:
    - {side: BUY, ingredient: Miele di Luna, quantity: 2, price: 189, gain: 1134}
- want: decline 2
  balance: 2500
  deals:
    - {side: BUY, ingredient: Sale Cosmico, quantity: 4, price: 17, gain: 34}
    - {side: BUY, ingredient: Farina di Meteora, quantity: 2, price: 2243, gain: 8}
- want: nothing
  balance: 9000
  deals:
    - {side: BUY, ingredient: Pepe Solare, quantity: 5, price: 265, gain: 1590}
    - {side: SELL, ingredient: Farina di Meteora, quantity: 3, price: 80, gain: 78}
    - {side: SELL, ingredient: Acqua di Cometa, quantity: 2, price: 23, gain: 21}
- want: decline 1
  balance: 9000
  deals:
    - {side: BUY, ingredient: Farina di Meteora, quantity: 2, price: 6061, gain: 160}
- want: nothing
  balance: 1000
  deals:
    - {side: SELL, ingredient: Sale Cosmico, quantity: 2, price: 40, gain: 38}
    - {side: BUY, ingredient: Alga Viola, quantity: 5, price: 18, gain: 36}
- want: decline 3
  balance: 600
  deals:
    - {side: BUY, ingredient: Farina di Meteora, quantity: 6, price: 9, gain: 45}
    - {side: BUY, ingredient: Alga Viola, quantity: 2, price: 3, gain: 12}
    - {side: BUY, ingredient: Pepe Solare, quantity: 2, price: 446, gain: 10}
