import { AllCommunityModule, createGrid, ModuleRegistry } from "ag-grid-community";

ModuleRegistry.registerModules([AllCommunityModule]);
document.body.innerHTML = `<h1>Orders</h1><div id="orders" style="height: 500px"></div>`;
window.grid = createGrid(document.querySelector("#orders"), {
  rowData: Array.from({ length: 10000 }, (_, n) => ({
    order: `A-${10000 + n}`,
    customer: `Customer ${(n * 7) % 1000}`,
    total: (n * 37) % 10007,
  })),
  columnDefs: [
    { field: "order", filter: true, floatingFilter: true },
    { field: "customer", editable: true },
    { field: "total" },
  ],
  rowSelection: { mode: "multiRow" },
});
