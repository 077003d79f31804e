import { ReactFlowProvider } from '@xyflow/react'
import { lazy, type ReactNode, Suspense, useEffect, useRef, useState } from 'react'
import { Group, Panel, Separator } from 'react-resizable-panels'
import { useShallow } from 'zustand/shallow'
import { hasEnded } from '#shared/run/events.ts'
import { useCall } from '../core/api.ts'
import { type OpenFile, useEditor } from '../core/editor-store.ts'
import { usePreferences } from '../core/preferences.ts'
import { canStop, showRun, useSelectedRun } from '../core/selected-run.ts'
import { RunMenu } from '../debug/buttons.tsx'
import { RunPanel } from '../runs/RunPanel.tsx'
import { Canvas } from './canvas/Canvas.tsx'
import { selectStepOfRun } from './canvas/operations.ts'
import { Palette } from './canvas/Palette.tsx'
import { RunAsItWas } from './canvas/RunAsItWas.tsx'
import { FileNotices } from './FileNotices.tsx'
import { Inspector } from './inspector/Inspector.tsx'
import { SetupList } from './SetupList.tsx'
import { Toolbar } from './Toolbar.tsx'
import './editor.css'

const YamlView = lazy(() => import('./YamlView.tsx'))

/** Shows a run that is under way on opening, or on coming back from another view, unless one was chosen since it began. */
function ActiveRunSelector({ file }: { file: OpenFile }): ReactNode {
  const { data: underWay } = useCall('runs.underWay', file)
  const latest = useCall('runs.list', { ...file, limit: 1 }, 'runs').data?.[0]
  const [openedAt] = useState(Date.now)
  const seen = useRef<string>(undefined)
  useEffect(() => {
    if (underWay && !useSelectedRun.getState().id) showRun(underWay)
  }, [underWay])
  useEffect(() => {
    const { id, runLog, chosenAt = openedAt } = useSelectedRun.getState()
    // Once for each run, since the panel may be closed.
    if (!latest || latest.started < Math.min(chosenAt, openedAt) || latest.run === seen.current) return
    seen.current = latest.run
    if (!hasEnded(latest.status) && (!id || (runLog && !canStop()))) showRun(latest.run)
  }, [latest, openedAt])
  return null
}

function Workbench({ file }: { file: OpenFile }): ReactNode {
  const pane = useEditor((editor) => editor.pane)
  return (
    <div className="workbench">
      <FileNotices />
      <div className="workbench-panes">
        {pane === 'canvas' && <Palette />}
        {pane === 'canvas' && <SetupList file={file} />}
        {pane === 'canvas' ? (
          <RunAsItWas>
            <ReactFlowProvider>
              <Canvas />
            </ReactFlowProvider>
          </RunAsItWas>
        ) : (
          <Suspense>
            <YamlView />
          </Suspense>
        )}
      </div>
    </div>
  )
}

/** `menu` stands beside the name, for what is done to the file as a whole. */
export function Editor({ file, menu }: { file: OpenFile; menu: ReactNode }): ReactNode {
  const hasRun = useSelectedRun(({ id }) => id !== undefined)
  const [isInspectorOpen, isFolded] = usePreferences(
    useShallow((preferences) => [preferences.isInspectorOpen, preferences.isRunPanelFolded]),
  )
  const { inspectorWidth, runPanelHeight } = usePreferences.getState()
  const runPanel = (
    <RunPanel isFolded={isFolded} onPick={selectStepOfRun} onClose={() => showRun(undefined)} Actions={RunMenu} />
  )
  const remember =
    (size: 'inspectorWidth' | 'runPanelHeight') =>
    ({ inPixels }: { inPixels: number }) =>
      inPixels > 0 && usePreferences.setState({ [size]: Math.round(inPixels) })

  return (
    <Group>
      <Panel id="work" className="editor" minSize={480}>
        <ActiveRunSelector file={file} />
        <Toolbar file={file} menu={menu} />
        <Group orientation="vertical" className="editor-rows">
          <Panel id="workbench" minSize={120}>
            <Workbench file={file} />
          </Panel>
          {hasRun && !isFolded && (
            <>
              <Separator className="separator" aria-label="Height of the run panel" />
              <Panel
                id="run"
                defaultSize={runPanelHeight}
                minSize={140}
                groupResizeBehavior="preserve-pixel-size"
                onResize={remember('runPanelHeight')}
              >
                {runPanel}
              </Panel>
            </>
          )}
        </Group>
        {hasRun && isFolded && runPanel}
      </Panel>
      {isInspectorOpen && (
        <>
          <Separator className="separator" aria-label="Width of the inspector" />
          <Panel
            id="inspector"
            defaultSize={inspectorWidth}
            minSize={260}
            maxSize={720}
            groupResizeBehavior="preserve-pixel-size"
            onResize={remember('inspectorWidth')}
          >
            <Inspector />
          </Panel>
        </>
      )}
    </Group>
  )
}
