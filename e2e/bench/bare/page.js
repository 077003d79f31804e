import { ReactFlow } from '@xyflow/react'
import { createElement } from 'react'
import { createRoot } from 'react-dom/client'
import { GRID, GRID_LINKS } from './grid.js'
import '@xyflow/react/style.css'

createRoot(document.getElementById('root')).render(
  createElement(ReactFlow, {
    defaultNodes: GRID.map(({ id, position }) => ({ id, position, data: { label: id } })),
    defaultEdges: GRID_LINKS.map(({ from, to }) => ({ id: to, source: from, target: to })),
    defaultViewport: { x: 32, y: 32, zoom: 0.8 },
    panOnScroll: true,
  }),
)
