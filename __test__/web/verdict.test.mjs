import assert from 'node:assert/strict'
import { test } from 'node:test'
import { calc } from '../proof/rig.mjs'
import { CURRENT, PREVIOUS } from '../support/releases.ts'
import { call } from '../support/scripted-model.ts'
import { needsBrowser, picture, startSite } from './browser.ts'

for (const [name, release] of Object.entries({ current: CURRENT, previous: PREVIOUS })) {
  test(`on the ${name} host a verdict ends its turn, with the report a click away`, needsBrowser, async t => {
    const replies = [call('repro_run', { command: ['npm', 'test'], repeat: 1 }), 'Fixed.', 'Welcome.']
    const site = await startSite(() => replies.shift(), {}, release)
    t.after(site.close)
    const sessionId = await site.web.openSession(calc())
    for (const prompt of ['Prove it', 'Thanks']) await site.web.prompt(sessionId, prompt)
    await site.web.request('session/rename', { sessionId, title: 'Sums' })
    const page = await site.visit()
    await page.getByText('Sums').first().click()

    const card = page.getByRole('region', { name: 'Proof' })
    assert.match(await card.innerText(), /^Proof proven\s+Failed, and now passes: test\/add\.test\.js > adds\s+Report$/)
    await card.getByText('Report', { exact: true }).click()
    await card.getByText('## Proof: proven').waitFor()
    await picture(page, `${name} verdict`)
  })
}
