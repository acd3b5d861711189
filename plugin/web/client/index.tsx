// `dsh-retake/client`: the button under each answer, the Timeline tab, the commands' cards and the tab in Settings.
import { useMemo, useSyncExternalStore, type ComponentType } from 'react'
import type { HostSessions } from '../../host/browser.js'
import { describeMethod, METHODS, PACKAGE, SERVICE, type Api } from '../api.js'
import { EnvironmentContext } from './environment.js'
import type { ClientContext, SlotEntry, SlotProps } from './host.js'
import { en, type Messages } from './messages/en.js'
import { zh } from './messages/zh.js'
import base from './styles/base.css'
import details from './styles/details.css'
import timeline from './styles/timeline.css'
import { Tab } from './tab.js'
import { AnswerButton } from './answer-button.js'
import { CommandCard } from './command-card.js'
import { Commands } from './commands.js'
import { Dock } from './dock.js'
import { SessionView } from './session-view.js'
import chat from './styles/chat.css'
import { Verdict } from './verdict.js'

const withoutSessions = <T,>(select: (sessions: HostSessions) => T): T => select({ byId: {} })

export const name = PACKAGE
export const inject = ['slots', 'locale', 'remote']

export async function apply(ctx: ClientContext): Promise<void> {
  // The host checks requests, and replies come from our own service.
  const unchecked = { parse: (value: unknown) => value }
  await ctx.remote.$mount({
    package: PACKAGE,
    descriptors: METHODS.map(method => describeMethod(method, unchecked, unchecked)),
  })
  ctx.effect(addStyles)
  ctx.inject([`remote.${SERVICE}`, 'remote.commands'], fillSlots)
}

function addStyles(): () => void {
  const style = document.createElement('style')
  style.textContent = base + timeline + details + chat
  document.head.append(style)
  return () => style.remove()
}

function fillSlots(ctx: ClientContext): void {
  const api = connect(ctx)
  const commands = new Commands(ctx, api)
  const messages = (): Messages => (ctx.locale.getSnapshot().active.startsWith('zh') ? zh : en)
  const followLocale = (listener: () => void) => ctx.locale.subscribe(listener)

  function fill<Props extends SlotProps>(slot: string, entry: SlotEntry, View: ComponentType<Props>): void {
    function Slotted(props: Props & { sessionId?: string }) {
      const { useSessions = withoutSessions } = props
      const sessionId = slot.startsWith('conversation.') ? props.sessionId : undefined
      const t = useSyncExternalStore(followLocale, messages)
      const environment = useMemo(() => ({ api, commands, t, useSessions, sessionId }), [t, useSessions, sessionId])
      return (
        <EnvironmentContext.Provider value={environment}>
          <View {...props} />
        </EnvironmentContext.Provider>
      )
    }
    ctx.slots.inject(slot, () => ctx.slots.register({ name: slot, ...entry }, Slotted))
  }

  fill('settings.plugins.tab', { id: 'checkpoints', order: 20, label: () => messages().tab }, Tab)
  fill('conversation.view', { id: 'retake-timeline', order: 30, label: () => messages().timeline }, SessionView)
  fill('conversation.chat.assistant-actions', { id: PACKAGE, order: 30 }, AnswerButton)
  fill('conversation.chat.turnTail', { id: PACKAGE, order: 1000, select: () => true }, Verdict)
  fill('conversation.input.dock', { id: PACKAGE, order: 30 }, Dock)

  // Only the host knows which names are ours, and a card for another plugin's command would clash with its own.
  const carded = new Set<string>()
  ctx.effect(() =>
    commands.subscribe(() => {
      for (const key of Object.values(commands.snapshot().names).filter(name => !carded.has(name))) {
        carded.add(key)
        fill('conversation.chat.commandview', { key }, CommandCard)
      }
    }),
  )
}

function connect(ctx: ClientContext): Api {
  const calls = METHODS.map(method => [
    method,
    async (request: object, signal: AbortSignal) => {
      const result = await ctx.remote[SERVICE][method](request, signal)
      if (!result.ok) throw new Error(result.error.message)
      return result.value
    },
  ])
  return Object.fromEntries(calls) as Api
}
