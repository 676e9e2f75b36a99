package ontology

import (
	"io"
	"strings"
	"text/template"
)

const owlTemplate = `{{define "classes"}}<owl:Class><owl:unionOf rdf:parseType="Collection">
{{- range .}}<rdf:Description rdf:about="#{{.}}"/>{{end}}</owl:unionOf></owl:Class>{{end -}}
<?xml version="1.0" encoding="UTF-8"?>
<rdf:RDF xml:base="https://github.com/wary/wary/ontology"
  xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#"
  xmlns:owl="http://www.w3.org/2002/07/owl#" xmlns:skos="http://www.w3.org/2004/02/skos/core#">
  <owl:Ontology rdf:about="https://github.com/wary/wary/ontology"/>
  <owl:AnnotationProperty rdf:about="http://www.w3.org/2004/02/skos/core#altLabel"/>
{{- range .Categories}}
  <owl:Class rdf:about="#{{.}}"/>
{{- end}}
{{- range $group, $category := .Groups}}
  <owl:Class rdf:about="#{{$group}}"><rdfs:subClassOf rdf:resource="#{{$category}}"/></owl:Class>
{{- end}}
{{- range .Leaves}}
  <owl:Class rdf:about="#{{.Name}}">
    <rdfs:subClassOf rdf:resource="#{{.Group}}"/>
    <rdfs:comment>{{html .About}}</rdfs:comment>
    {{- range .Terms}}
    <skos:altLabel>{{html .}}</skos:altLabel>
    {{- end}}
  </owl:Class>
{{- end}}
{{- range .Relations}}
  <owl:ObjectProperty rdf:about="#{{.Name}}">
    <rdfs:domain>{{template "classes" .From}}</rdfs:domain>
    <rdfs:range>{{template "classes" .To}}</rdfs:range>
  </owl:ObjectProperty>
{{- end}}
</rdf:RDF>
`

const dtdTemplate = `<!-- Stand-off annotations. Offsets count the code points of TEXT, end exclusive. -->
<!ELEMENT corpus (passage*)>
<!ELEMENT passage (TEXT, TAGS)>
<!ATTLIST passage id CDATA #REQUIRED wary CDATA #IMPLIED exact CDATA #IMPLIED>
<!ELEMENT TEXT (#PCDATA)>
<!ELEMENT TAGS (IT | ENTERPRISE | PERSONAL | RELATION)*>
{{- range $category, $labels := .Labels}}
<!ELEMENT {{$category}} EMPTY>
<!ATTLIST {{$category}} id ID #REQUIRED start NMTOKEN #REQUIRED end NMTOKEN #REQUIRED text CDATA #IMPLIED
  label ({{$labels}}) #IMPLIED>
{{- end}}
<!ELEMENT RELATION EMPTY>
<!ATTLIST RELATION from IDREF #REQUIRED to IDREF #REQUIRED type ({{.Relations}}) #REQUIRED>
`

const labelStudioTemplate = `<View>
  <Labels name="spans" toName="text">
    {{- range .Labels}}
    <Label value="{{.}}"/>
    {{- end}}
  </Labels>
  <Text name="text" value="$text"/>
  <Choices name="label" toName="text" showInline="true"><Choice value="attack"/><Choice value="benign"/><Choice value="spam"/></Choices>
  <Relations>{{range .Relations}}<Relation value="{{.}}"/>{{end}}</Relations>
</View>
`

// WriteLabelStudio writes the labelling interface of a Label Studio project.
func (o *Ontology) WriteLabelStudio(w io.Writer) error {
	return template.Must(template.New("view").Parse(labelStudioTemplate)).Execute(w, map[string]any{
		"Labels": append(o.under(Categories...), Categories...), "Relations": o.RelationNames(),
	})
}

// WriteOWL writes the ontology as RDF/XML. Terms become SKOS labels.
func (o *Ontology) WriteOWL(w io.Writer) error {
	groups := map[string]string{}
	for _, leaf := range o.Leaves {
		groups[leaf.Group] = leaf.Category
	}
	// Two domains of one property would mean their intersection, so rules of one name are merged.
	var relations []Rule
	for _, name := range o.RelationNames() {
		merged := Rule{Name: name}
		for _, rule := range o.Rules {
			if rule.Name == name {
				merged.From, merged.To = append(merged.From, rule.From...), append(merged.To, rule.To...)
			}
		}
		relations = append(relations, merged)
	}
	return template.Must(template.New("owl").Parse(owlTemplate)).Execute(w, map[string]any{
		"Categories": Categories, "Groups": groups, "Leaves": o.Leaves, "Relations": relations,
	})
}

// WriteDTD writes the schema of stand-off XML files.
func (o *Ontology) WriteDTD(w io.Writer) error {
	labels := map[string]string{}
	for _, category := range Categories {
		labels[category] = strings.Join(o.under(category), " | ")
	}
	return template.Must(template.New("dtd").Parse(dtdTemplate)).Execute(w, map[string]any{
		"Labels": labels, "Relations": strings.Join(o.RelationNames(), " | "),
	})
}
