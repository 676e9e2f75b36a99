package baseline

import "gonum.org/v1/gonum/floats"

// nearestNeighbours lets the rows of the highest cosine vote, each with its cosine.
func nearestNeighbours(d Data) Classifier {
	const neighbours = 15
	transposed := make([]Row, d.Columns)
	for i, row := range d.Rows {
		for _, e := range row {
			transposed[e.Column] = append(transposed[e.Column], Entry{i, e.Value})
		}
	}
	return func(row Row) []float64 {
		cosines, votes := make([]float64, len(d.Rows)), make([]float64, d.Classes)
		for _, e := range row {
			transposed[e.Column].addTo(cosines, e.Value)
		}
		for range neighbours {
			nearest := floats.MaxIdx(cosines)
			votes[d.Labels[nearest]] += cosines[nearest]
			cosines[nearest] = 0
		}
		return votes
	}
}
