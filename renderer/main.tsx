import './core/no-eval.ts'
import './core/early-start.ts'
import './ui/base.css'
import { createRoot } from 'react-dom/client'
import type { Bridge } from '#shared/api.ts'
import { present } from '#shared/errors.ts'
import { App } from './app/App.tsx'
import { NoticeWindow } from './app/NoticeWindow.tsx'
import { start } from './app/start.tsx'
import { connect } from './core/api.ts'
import { TaskWindow } from './tasks/TaskWindow.tsx'
import { ErrorBoundary } from './ui/ErrorBoundary.tsx'

connect((window as unknown as { stepwell: Bridge }).stepwell)

const root = createRoot(present(document.getElementById('root')))
const query = new URLSearchParams(location.search)
const task = query.get('task')
const small = task ? <TaskWindow id={task} /> : query.has('notices') && <NoticeWindow />

root.render(<ErrorBoundary>{small || <App />}</ErrorBoundary>)
// `fresh` follows repeated crashes, which the remembered workflow may have caused.
if (!small) void start({ reopens: !query.has('fresh') })
