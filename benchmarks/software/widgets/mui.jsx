import * as M from "@mui/material";
import { useState } from "react";
import { createRoot } from "react-dom/client";

const CITIES = ["Bergen", "Berlin", "Bern", "Lisbon", "Oslo", "Porto"];

function Booking() {
  const [state, setState] = useState({
    name: "", room: "Single", city: null, breakfast: false, news: false, pay: "card",
    nights: 2, rating: 0, tab: 0, notes: "", guests: ["Ada", "Grace", "Linus"], exported: "",
  });
  const [removing, setRemoving] = useState(null);
  const [menu, setMenu] = useState(null);
  const set = (change) => setState((old) => ({ ...old, ...change }));
  window.state = state;
  return (
    <M.Stack spacing={2} sx={{ width: 480 }}>
      <M.Tabs value={state.tab} onChange={(_, tab) => set({ tab })}>
        <M.Tab label="Booking" />
        <M.Tab label="Guests" />
      </M.Tabs>
      {state.tab === 0 && <>
        <M.TextField label="Full name" required value={state.name} error={state.name.length === 1}
          helperText={state.name.length === 1 ? "Too short" : ""}
          onChange={(event) => set({ name: event.target.value })} />
        <M.TextField select label="Room" value={state.room}
          onChange={(event) => set({ room: event.target.value })}>
          {["Single", "Double", "Suite"].map((room) => <M.MenuItem key={room} value={room}>{room}</M.MenuItem>)}
        </M.TextField>
        <M.Autocomplete options={CITIES} value={state.city} onChange={(_, city) => set({ city })}
          renderInput={(params) => <M.TextField {...params} label="City" />} />
        <M.FormControlLabel label="Breakfast" control={
          <M.Checkbox checked={state.breakfast} onChange={(_, breakfast) => set({ breakfast })} />} />
        <M.FormControlLabel label="Newsletter" control={
          <M.Switch checked={state.news} onChange={(_, news) => set({ news })} />} />
        <M.RadioGroup row value={state.pay} onChange={(_, pay) => set({ pay })}>
          <M.FormControlLabel value="card" label="Card" control={<M.Radio />} />
          <M.FormControlLabel value="invoice" label="Invoice" control={<M.Radio />} />
        </M.RadioGroup>
        <M.Slider aria-label="Nights" min={1} max={14} value={state.nights}
          onChange={(_, nights) => set({ nights })} />
        <M.Rating value={state.rating} onChange={(_, rating) => set({ rating })} />
        <M.Accordion>
          <M.AccordionSummary>Special requests</M.AccordionSummary>
          <M.AccordionDetails>
            <M.TextField multiline label="Notes" value={state.notes}
              onChange={(event) => set({ notes: event.target.value })} />
          </M.AccordionDetails>
        </M.Accordion>
      </>}
      {state.tab === 1 && <M.List>
        {state.guests.map((guest) => (
          <M.ListItem key={guest} secondaryAction={<M.Button onClick={() => setRemoving(guest)}>Remove</M.Button>}>
            <M.ListItemText primary={guest} />
          </M.ListItem>
        ))}
      </M.List>}
      <M.Button onClick={(event) => setMenu(event.currentTarget)}>Export</M.Button>
      <M.Menu anchorEl={menu} open={Boolean(menu)} onClose={() => setMenu(null)}>
        {["PDF", "CSV"].map((exported) => (
          <M.MenuItem key={exported} onClick={() => { set({ exported }); setMenu(null); }}>{exported}</M.MenuItem>
        ))}
      </M.Menu>
      <M.Dialog open={Boolean(removing)} onClose={() => setRemoving(null)}>
        <M.DialogTitle>Remove this guest?</M.DialogTitle>
        <M.DialogActions>
          <M.Button onClick={() => setRemoving(null)}>Keep</M.Button>
          <M.Button onClick={() => {
            set({ guests: state.guests.filter((guest) => guest !== removing) });
            setRemoving(null);
          }}>Remove</M.Button>
        </M.DialogActions>
      </M.Dialog>
    </M.Stack>
  );
}

createRoot(document.body.appendChild(document.createElement("main"))).render(<Booking />);
