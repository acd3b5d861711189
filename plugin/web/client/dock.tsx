// Above the prompt box. It is there for every open session, so it also does what needs no picture.
import { useEffect } from 'react'
import { Activity, ResultText } from './command-card.js'
import { useCommandState, useEnvironment } from './environment.js'
import type { SessionProps } from './host.js'
import { IconButton } from './parts.js'
import { useLoad } from './use-load.js'

export function Dock({ sessionId, inputActions }: SessionProps & { inputActions?: { setDraft(text: string): void } }) {
  const { api, commands, t, useSessions } = useEnvironment()
  const { results, drafts, waiting } = useCommandState()
  const isBlank = useSessions(({ byId }) => byId[sessionId]?.blank)
  const isRunning = useSessions(({ byId }) => byId[sessionId]?.running)
  const [result, draft] = [results[sessionId], drafts[sessionId]]

  // Again at each turn, since a host that has restarted has forgotten the language.
  useLoad(
    async signal => {
      commands.setNames(await api.attach({ sessionId, language: t.language === 'en' ? 'en' : 'zh' }, signal))
    },
    [sessionId, t, isRunning],
  )

  useEffect(() => {
    if (draft === undefined || !inputActions) return
    if (draft) inputActions.setDraft(draft)
    commands.draftTaken(sessionId)
    requestAnimationFrame(() => document.querySelector<HTMLElement>('[contenteditable=true], textarea')?.focus())
  }, [sessionId, draft, inputActions])

  useEffect(() => {
    if (isRunning) commands.dismiss(sessionId)
  }, [sessionId, isRunning])

  // A session with no prompt yet shows no chat.
  const shown = isBlank || result?.isOutsideChat ? result : undefined
  return (
    <div className="rt-tab rt-dock">
      {(isRunning || waiting[sessionId]) && <Activity sessionId={sessionId} />}
      {shown && (
        <div className="rt-card" role="status">
          <ResultText
            result={shown}
            folded={!isBlank && shown.kind === 'success' && !t.hasWarning.test(shown.text ?? '')}
          />
          <IconButton icon="close" label={t.close} onClick={() => commands.dismiss(sessionId)} />
        </div>
      )}
    </div>
  )
}
