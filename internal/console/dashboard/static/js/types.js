// The shapes that the daemon's /api routes answer with.

/**
 * @typedef {object} Live
 * @property {Status} status
 * @property {Health} health
 * @property {Standing[]} [standings]
 * @property {Service} service
 * @property {Plan} [plan]
 * @property {AuctionRow[]} [auction]
 * @property {boolean} auction_settled
 * @property {MenuRow[]} [menu]
 * @property {boolean} menu_final
 * @property {Agent[]} agents
 * @property {Step[]} [steps]
 * @property {Message[]} [messages]
 * @property {Approval[]} [approvals]
 * @property {TurnLine} [last_turn]
 */

/**
 * @typedef {object} Status
 * @property {string} version
 * @property {number} team_id
 * @property {string} match
 * @property {number} turn
 * @property {string} phase
 * @property {boolean} unsure
 * @property {boolean} connected
 * @property {number} balance
 * @property {number} rank
 * @property {number} restaurants
 * @property {number} reputation
 * @property {boolean} open
 * @property {string} strategy
 * @property {string} model
 * @property {boolean} approvals
 * @property {boolean} dry_run
 * @property {Record<string, boolean>} flags
 */

/** @typedef {{status: string, parts: {name: string, ok: boolean, essential: boolean, detail: string}[]}} Health */
/** @typedef {{id: number, name: string, rank: number, balance: number}} Standing */
/** @typedef {{orders: number, served: number, failed: number, revenue: number, lanes: Record<string, Lane>}} Service */
/** @typedef {{count: number, tickets?: Ticket[]}} Lane */
/** @typedef {{customers: number, served: number, revenue: number, spend: number, waste: number}} Forecast */
/** @typedef {{description: string, before: Forecast, after: Forecast}} Edit */
/** @typedef {{policy: string, budget: number, forecast: Forecast, outcome: Forecast, edits?: Edit[]}} Plan */
/** @typedef {{ingredient: string, bid: number, wanted: number, won: number}} AuctionRow */
/** @typedef {{dish: string, price: number, orders: number, served: number}} MenuRow */
/** @typedef {{turn: number, orders: number, served: number, profit: number, balance: number}} TurnLine */

/**
 * @template T
 * @typedef {{items: T[], total: number, offset: number, next_offset?: number}} Page
 */

/**
 * @typedef {object} Ticket
 * @property {number} number
 * @property {string} customer
 * @property {string} order
 * @property {string} dish
 * @property {string} intolerance
 * @property {string} source
 * @property {number} price
 * @property {string} state
 * @property {string} [failure]
 */

/**
 * @typedef {object} Agent
 * @property {string} name
 * @property {number} rules
 * @property {number} model
 * @property {number} fallback
 * @property {number} calls
 * @property {number} blocked
 * @property {number} tokens
 */

/**
 * @typedef {object} Step
 * @property {string} at
 * @property {number} turn
 * @property {string} phase
 * @property {string} agent
 * @property {string} source
 * @property {string} action
 * @property {boolean} is_call
 * @property {string} [arguments]
 * @property {string} outcome
 * @property {string} detail
 * @property {number} took_ms
 */

/**
 * @typedef {object} Message
 * @property {string} at
 * @property {number} turn
 * @property {number} rival_id
 * @property {string} rival_name
 * @property {boolean} outgoing
 * @property {string} text
 * @property {string} route
 * @property {boolean} flagged
 */

/**
 * @typedef {object} Approval
 * @property {number} id
 * @property {string} agent
 * @property {string} source
 * @property {string} purpose
 * @property {{description: string, cost: number, income: number, balance_after: number}} preview
 */

/**
 * @typedef {object} Report
 * @property {number} turn
 * @property {number} orders
 * @property {number} served
 * @property {number} revenue
 * @property {number} profit
 * @property {number} balance
 * @property {number} rank
 * @property {Accounts} accounts
 * @property {(MenuRow & {revenue: number})[] | null} dishes
 * @property {string[] | null} never_ordered
 * @property {{archetype: string, arrived: number, served: number, failed: number}[] | null} customers
 * @property {(AuctionRow & {paid: number})[] | null} auction
 * @property {Record<string, number> | null} waste
 * @property {{customer: string, ingredient: string, dish: string, declined: boolean}[] | null} intolerances
 * @property {Forecast} forecast
 * @property {Edit[] | null} edits
 * @property {Record<string, number>} [failures] lost orders, by the reason
 * @property {string[]} [caveats]
 * @property {string} markdown
 * @property {string} source
 */

/**
 * @typedef {object} Accounts
 * @property {number} dish_revenue
 * @property {number} market_revenue
 * @property {number} auction_cost
 * @property {number} market_cost
 * @property {number} fees
 * @property {number} unexplained
 * @property {boolean} checked
 */

export {};
