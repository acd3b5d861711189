// A small project and an agent's run on it, for the browser tests and the README's screenshot.
import { call, type Reply, type Script } from '../support/scripted-model.ts'

const CART = `import { taxFor } from './tax.js'

export function subtotal(items) {
  return items.reduce((sum, item) => sum + item.price, 0)
}

export function total(cart) {
  const net = subtotal(cart.items)
  const tax = taxFor(net, cart.country)
  return net + tax
}

export function describe(cart) {
  return \`\${cart.items.length} items, $\${total(cart)}\`
}
`

const TAX = `const RATES = { DE: 0.19, FR: 0.2, US: 0 }

export function taxFor(net, country) {
  return net * RATES[country]
}
`

const TEST = `import assert from 'node:assert/strict'
import { test } from 'node:test'
import { total } from '../src/cart.js'

test('a code takes its share off the total', () => {
  const items = [{ price: 20, quantity: 1 }]
  assert.equal(total({ items, country: 'US', code: 'SPRING10' }), 18)
})
`

const DISCOUNTS = `const CODES = new Map([
  ['SPRING10', 0.1],
  ['STAFF25', 0.25],
])

export function discountFor(net, code) {
  return net * (CODES.get(code) ?? 0)
}
`

const TO_CENTS = String.raw`import { readFileSync, writeFileSync } from 'node:fs'

const rewrite = (file, edits) => writeFileSync(file, edits.reduce((text, [from, to]) => text.replace(from, to), readFileSync(file, 'utf8')))

rewrite('src/cart.js', [
  ['item.price', 'item.cents'],
  [/.(.)\{total\(cart\)\}/, '$1{formatCents(total(cart))}'],
  ["import { taxFor }", "import { formatCents } from './money.js'\nimport { taxFor }"],
])
rewrite('src/tax.js', [['net * RATES[country]', 'Math.round(net * RATES[country])']])
rewrite('test/cart.test.js', [['price: 20', 'cents: 2000'], [', 18)', ', 1800)']])
`

export const SHOP = {
  'package.json': '{ "name": "shop", "type": "module" }\n',
  'README.md': '# Shop\n\nA cart with taxes.\n',
  'src/cart.js': CART,
  'src/tax.js': TAX,
}

const write = (file_path: string, content: string): Reply => call('write', { file_path, content })
const edit = (file_path: string, old_string: string, new_string: string): Reply =>
  call('edit', { file_path, old_string, new_string })
const bash = (command: string): Reply => call('bash', { command, description: 'Run a command' })
const read = (file_path: string): Reply => call('read', { file_path })

export const PROMPTS = {
  discounts: 'Add discount codes to the cart, with a test',
  quantities: 'The total ignores quantities. Fix it',
  cents: 'Keep all prices in cents, so that rounding stops drifting',
}

const TURNS = new Map<string, Reply[]>([
  [
    PROMPTS.discounts,
    [
      read('src/cart.js'),
      write('src/discounts.js', DISCOUNTS),
      edit(
        'src/cart.js',
        CART.slice(0, CART.indexOf('  const tax')),
        `import { discountFor } from './discounts.js'\n${CART.slice(0, CART.indexOf('  const net'))}  const gross = subtotal(cart.items)\n  const net = gross - discountFor(gross, cart.code)\n`,
      ),
      write('test/cart.test.js', TEST),
    ],
  ],
  [PROMPTS.quantities, [edit('src/cart.js', 'sum + item.price', 'sum + item.price * item.quantity')]],
  [
    PROMPTS.cents,
    [
      write('src/money.js', "export function formatCents(cents) {\n  return '$' + (cents / 100).toFixed(2)\n}\n"),
      write('scripts/to-cents.js', TO_CENTS),
      bash('node scripts/to-cents.js && node --test'),
    ],
  ],
])

/** Plays the turn of the latest prompt, and answers any other prompt with "Ready." */
export const shopAgent: Script = ({ transcript }) => {
  const turn = transcript.slice(
    transcript.findLastIndex(({ role, text }) => role === 'assistant' && /^(Done|Ready)\.$/.test(text)) + 1,
  )
  const replies = [...TURNS].find(([prompt]) => turn.some(({ text }) => text === prompt))?.[1]
  return replies ? (replies[turn.filter(({ role }) => role === 'tool').length] ?? 'Done.') : 'Ready.'
}
