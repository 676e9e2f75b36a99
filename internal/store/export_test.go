package store

var Tables = tables

func (s *Store) Exec(statement string) error {
	_, err := s.writer.Exec(statement)
	return err
}
