package format

// SetLead changes how many matches a ladder keeps without a result. It does nothing to
// any other format, which plans as far as it can.
func (p *Planner) SetLead(lead int) {
	if ladder, ok := p.format.(*Ladder); ok && ladder.lead != int64(lead) {
		ladder.lead = int64(lead)
		p.Fill()
	}
}
