// The Timeline tab beside Chat.
import { useState } from 'react'
import { useEnvironment } from './environment.js'
import { visible } from './format.js'
import type { SessionProps } from './host.js'
import { Empty, Loaded, Select } from './parts.js'
import { useLoad, usePoll } from './use-load.js'
import { Workspace } from './workspace.js'

const POLL_MS = 1500

export function SessionView({ sessionId }: SessionProps) {
  const { api, commands, t, useSessions } = useEnvironment()
  const cwd = useSessions(({ byId }) => byId[sessionId]?.cwd)
  const isRunning = useSessions(({ byId }) => byId[sessionId]?.running)
  const [chosen, setChosen] = useState<string>()
  const workspaces = useLoad(signal => api.workspaces({ sessionId }, signal), [sessionId, isRunning])
  const own = workspaces.value?.own ?? []
  const root = own.find(folder => folder === chosen) ?? own[0] ?? workspaces.value?.roots.find(folder => folder === cwd)
  const revision = usePoll(async signal => root && api.revision({ root }, signal), POLL_MS, [root])
  const send = (line: string) => () => void commands.run(sessionId, line, true)
  const actions = (
    <>
      <button type="button" className="rt-button" onClick={send('/undo')}>
        {t.undoLastTurn}
      </button>
      <button type="button" className="rt-button" onClick={send('/redo')}>
        {t.redo}
      </button>
    </>
  )

  return (
    <div className="rt-tab rt-view">
      <Loaded load={workspaces} failure={t.cannotRead}>
        {({ enabled }) =>
          root === undefined ? (
            <Empty title={enabled ? t.noCheckpoints : t.turnedOff}>
              {enabled ? t.noCheckpointsHint : t.turnedOffHint}
            </Empty>
          ) : (
            <Workspace key={sessionId} root={root} revision={revision} actions={actions}>
              {own.length > 1 && (
                <Select label={t.workspace} value={root} onChange={setChosen}>
                  {own.map(folder => (
                    <option key={folder} value={folder}>
                      {visible(folder)}
                    </option>
                  ))}
                </Select>
              )}
            </Workspace>
          )
        }
      </Loaded>
    </div>
  )
}
