import { test } from 'node:test'
import { total } from './total.js'

test('counts each item as often as it is ordered', () => {
  const sum = total([{ price: 3, quantity: 2 }])
  if (sum !== 6) throw new Error(`expected 6, got ${sum}`)
})
