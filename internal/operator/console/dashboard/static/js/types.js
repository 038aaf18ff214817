// The shapes that the daemon's /api routes answer with.

/**
 * @typedef {object} Live
 * @property {Status} status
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

/** @typedef {Pick<Live, "plan" | "auction" | "auction_settled" | "menu">} Present */

/**
 * @typedef {object} Status
 * @property {string} version
 * @property {string} started_at
 * @property {string} [last_heartbeat]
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
 * @property {boolean} paused
 * @property {number} proposals
 * @property {Health} health
 * @property {string[]} limits_text
 * @property {string[]} warnings
 * @property {Setting[] | null} settings
 * @property {Message[]} announcements
 */

/** @typedef {{status: string, parts: {name: string, ok: boolean, essential: boolean, detail: string}[]}} Health */
/** @typedef {{id: number, name: string, rank: number, balance: number}} Standing */
/** @typedef {{orders: number, served: number, failed: number, revenue: number, lanes: Record<string, Lane>}} Service */
/** @typedef {{count: number, tickets?: Ticket[]}} Lane */
/** @typedef {{customers: number, served: number, revenue: number, spend: number, waste: number}} Forecast */
/** @typedef {{description: string, before: Forecast, after: Forecast}} PlanEdit */
/** @typedef {{policy: string, budget: number, forecast: Forecast, outcome: Forecast, edits?: PlanEdit[], reasons?: string[]}} Plan */
/** @typedef {{ingredient: string, bid: number, wanted: number, won: number, paid: number}} AuctionRow */
/** @typedef {{dish: string, price: number, orders: number, served: number, revenue: number}} MenuRow */
/** @typedef {{id: string, team_id: number, turns: number}} Match */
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
 * @property {Step} [last]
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
 * @property {string} [handling]
 * @property {string} [flag_reason]
 * @property {boolean} answered
 */

/**
 * @typedef {object} Approval
 * @property {number} id
 * @property {string} agent
 * @property {string} source
 * @property {string} tool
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
 * @property {{archetype: string, arrived: number, served: number, failed: number}[] | null} customers
 * @property {Record<string, number> | null} waste
 * @property {{customer: string, ingredient: string, dish: string, declined: boolean}[] | null} intolerances
 * @property {number} tokens
 * @property {number} [model_cost]
 * @property {string} markdown
 * @property {string} source
 */

/**
 * @typedef {object} Accounts
 * @property {number} opening
 * @property {number} dish_revenue
 * @property {number} market_revenue
 * @property {number} auction_cost
 * @property {number} market_cost
 * @property {number} fees
 * @property {number} unexplained
 * @property {boolean} checked
 */

/**
 * @typedef {object} TurnDetail
 * @property {Explanation} explanation
 * @property {Report | null} report
 * @property {AuctionRow[] | null} auction
 * @property {MenuRow[]} menu
 * @property {Ticket[] | null} tickets
 * @property {Step[] | null} trades
 * @property {Page<Step>} problems
 * @property {number} previous_turn
 * @property {number} next_turn
 */

/**
 * @typedef {object} Explanation
 * @property {number} turn
 * @property {boolean} finished
 * @property {boolean} [down]
 * @property {{from: number, to: number, causes: {credits: number, text: string}[]}} account
 * @property {string[]} details
 * @property {string[]} limits_text
 * @property {Forecast} forecast
 * @property {Forecast | null} outcome
 * @property {string[]} reasons
 * @property {string[]} warnings
 * @property {Change[]} changes
 * @property {MenuChoice} [menus]
 * @property {{reason: string, orders: number, why: string}[]} lost_orders
 * @property {Message[]} announcements
 */

/** @typedef {{phase: string, by: string, what: string, times: number}} Change */
/** @typedef {{menu: {name: string, price: number}[] | null, forecast: Forecast}} ForecastMenu */
/** @typedef {{engine: ForecastMenu, model: ForecastMenu}} MenuChoice */

/** @typedef {{number: number, agent: string, used: string, tokens: number, cost?: number, took_ms: number}} ConversationLine */
/** @typedef {ConversationLine & {requests: ModelRequest[]}} Conversation */

/**
 * @typedef {object} ModelRequest
 * @property {string} at
 * @property {string} phase
 * @property {string} [model]
 * @property {string} prompt
 * @property {string} new_in_prompt
 * @property {string} reply
 * @property {{name: string, arguments: string}[]} tools
 * @property {number} prompt_tokens
 * @property {number} completion_tokens
 * @property {number} took_ms
 * @property {string} [error]
 * @property {Step[]} steps
 */

/**
 * @typedef {object} RivalFigures
 * @property {boolean} [us]
 * @property {number | null} trend
 * @property {number | null} customers
 * @property {number} menu_dishes
 * @property {number} menu_lowest_price
 * @property {number} menu_median_price
 * @property {number} menu_highest_price
 * @property {{units: number, paid: number}} auction
 */

/** @typedef {Standing & RivalFigures} Rival */
/** @typedef {{turn: number, rivals: Rival[]}} Rivals */
/** @typedef {{name: string, price: number, our_price?: number}} ComparedDish */
/** @typedef {{ingredient: string, units: number, bid: number, our_bid?: number, our_units: number}} ComparedBid */
/** @typedef {Rival & {auction_turn: number, menu: ComparedDish[], bids: ComparedBid[]}} Comparison */

/** @typedef {{name: string, value: string, source: string, help: string, overridden: boolean, timed?: Timed[] | null}} Setting */
/** @typedef {{value: string, turns: number, first_turn: number, last_turn: number}} Timed */
/** @typedef {{set?: Record<string, string>, unset?: string[], turns?: number}} Edit */

/**
 * @typedef {object} EditResult
 * @property {{setting: string, from: string, to: string, when: string}[]} changes
 * @property {string[]} [lifted]
 * @property {number | null} [profit_before]
 * @property {number | null} [profit_after]
 * @property {string[]} warnings
 */

/** @typedef {{id: number, message: string, answer?: Answer, error?: string, proposals?: Proposal[], from?: string}} Exchange */
/** @typedef {{answer: string, queries: {tool: string}[], warnings: string[]}} Answer */
/** @typedef {{id: number, preview: string[], state: string, lapses_at?: string, result?: string[]}} Proposal */

export {};
