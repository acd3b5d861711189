import { useState } from 'react'
import { openSessionOf } from '../../host/browser.js'
import { useEnvironment } from './environment.js'
import { visible } from './format.js'
import { Empty, IconButton, Loaded, Select } from './parts.js'
import { useLoad } from './use-load.js'
import { Workspace } from './workspace.js'

/** Picks a workspace: at first, that of the session which is open behind Settings. */
export function Tab() {
  const { api, t, useSessions } = useEnvironment()
  const workspaces = useLoad(signal => api.workspaces({}, signal), [])
  const currentRoot = useSessions(sessions => sessions.byId[openSessionOf(sessions) ?? '']?.cwd)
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
              <Select label={t.workspace} title={visible(root)} value={root} onChange={setChosen}>
                <RootOptions roots={roots} />
              </Select>
              {refresh}
            </Workspace>
          )
        }}
      </Loaded>
    </div>
  )
}

const nameOf = (root: string): string => /[^\\/]+$/.exec(root)?.[0] ?? root

/** A workspace goes by its folder's name, as in the host's sidebar. Namesakes add their path. */
function RootOptions({ roots }: { roots: string[] }) {
  const namesakes = Map.groupBy(roots, nameOf)
  return roots.map(root => (
    <option key={root} value={root}>
      {visible(namesakes.get(nameOf(root))!.length > 1 ? `${nameOf(root)} · ${root}` : nameOf(root))}
    </option>
  ))
}
