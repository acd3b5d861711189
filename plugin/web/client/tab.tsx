import { useState } from 'react'
import { useEnvironment } from './environment.js'
import { visible } from './format.js'
import { Empty, IconButton, Loaded, Select } from './parts.js'
import { useLoad } from './use-load.js'
import { Workspace } from './workspace.js'

/** Picks a workspace: at first, that of the session which is open behind Settings. */
export function Tab() {
  const { api, t, useSessions } = useEnvironment()
  const workspaces = useLoad(signal => api.workspaces({}, signal), [])
  const currentRoot = useSessions(({ byId, current }) => (current === undefined ? undefined : byId[current]?.cwd))
  const [chosen, setChosen] = useState(currentRoot)

  return (
    <div className="rt-tab">
      <Loaded load={workspaces} failure={t.cannotRead}>
        {({ enabled, roots }) => {
          const root = roots.find(candidate => candidate === chosen) ?? roots[0]
          const refresh = <IconButton icon="refresh" label={t.refresh} onClick={workspaces.reload} />
          if (root === undefined) {
            return (
              <Empty title={enabled ? t.noCheckpoints : t.turnedOff} action={refresh}>
                {enabled ? t.noCheckpointsHint : t.turnedOffHint}
              </Empty>
            )
          }
          return (
            <Workspace root={root} revision={roots}>
              <Select label={t.workspace} value={root} onChange={setChosen}>
                {roots.map(option => (
                  <option key={option} value={option}>
                    {nameFirst(option)}
                  </option>
                ))}
              </Select>
              {refresh}
            </Workspace>
          )
        }}
      </Loaded>
    </div>
  )
}

/** A long path is cut at its end, which is the part that tells workspaces apart. */
function nameFirst(root: string): string {
  const name = /[^\\/]+$/.exec(root)?.[0]
  return visible(name ? `${name}  ·  ${root}` : root)
}
