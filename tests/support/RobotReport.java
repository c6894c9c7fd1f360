import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.obolibrary.robot.*;
import org.obolibrary.robot.exceptions.OntologyLogicException;
import org.semanticweb.HermiT.ReasonerFactory;
import org.semanticweb.elk.owlapi.ElkReasonerFactory;
import org.semanticweb.owlapi.io.RDFParserMetaData;
import org.semanticweb.owlapi.model.*;
import org.semanticweb.owlapi.profiles.OWL2DLProfile;
import org.semanticweb.owlapi.reasoner.OWLReasoner;

/**
 * Runs ROBOT's operations on many files in one JVM, and prints tab-separated facts.
 *
 * <p>An argument is a file, or files joined by "+", which are merged.
 */
public class RobotReport {
    public static void main(String[] arguments) throws Exception {
        IOHelper ioHelper = new IOHelper();
        for (String argument : arguments) {
            List<OWLOntology> inputs = new ArrayList<>();
            for (String file : argument.split("\\+")) {
                inputs.add(ioHelper.loadOntology(new File(file)));
            }
            OWLOntology ontology = inputs.get(0);
            MergeOperation.mergeInto(inputs.subList(1, inputs.size()), ontology, false, true);
            printContent(argument, ontology);
            printProfileViolations(argument, ontology);
            printReportErrors(argument, ontology, ioHelper);
            printReasoningResults(argument, ontology);
        }
        System.exit(0); // ELK's worker threads outlive the reasoner
    }

    static void printContent(String input, OWLOntology ontology) {
        if (ontology.getOWLOntologyManager().getOntologyFormat(ontology).getOntologyLoaderMetaData()
                instanceof RDFParserMetaData parsed) {
            parsed.getUnparsedTriples().forEach(triple -> printFact(input, "unparsed", triple));
        }
        ontology.getClassesInSignature().forEach(each -> printFact(input, "class", each));
        ontology.getIndividualsInSignature().forEach(each -> printFact(input, "individual", each));
        for (OWLAxiom axiom : ontology.getAxioms()) {
            if (axiom.isAnnotated()) {
                printFact(input, axiom.getAxiomType().getName(), axiom);
            }
        }
    }

    /** The check of `robot validate-profile --profile DL`. */
    static void printProfileViolations(String input, OWLOntology ontology) {
        for (Object violation : new OWL2DLProfile().checkOntology(ontology).getViolations()) {
            printFact(input, "profile", violation);
        }
    }

    /** The errors of `robot report` with its default profile. */
    static void printReportErrors(String input, OWLOntology ontology, IOHelper ioHelper)
            throws Exception {
        var report = ReportOperation.getReport(ontology, ioHelper, ReportOperation.getDefaultOptions());
        for (String[] row : report.toTable("tsv").toList("")) {
            if (row[0].equals("ERROR")) {
                printFact(input, "error", row[1] + " " + row[2]); // the rule and the subject
            }
        }
    }

    /** HermiT's verdict, then the outcome of `robot reason` with its default reasoner. */
    static void printReasoningResults(String input, OWLOntology ontology) throws Exception {
        OWLReasoner hermit = new ReasonerFactory().createReasoner(ontology);
        if (hermit.isConsistent()) {
            for (OWLClass each : hermit.getUnsatisfiableClasses().getEntitiesMinusBottom()) {
                printFact(input, "unsatisfiable", each.getIRI());
            }
        } else {
            printFact(input, "unsatisfiable", "owl:Thing");
        }
        try {
            ReasonOperation.reason(ontology, new ElkReasonerFactory());
            printFact(input, "reason", "succeeded");
        } catch (OntologyLogicException exception) {
            printFact(input, "reason", exception.getClass().getSimpleName());
        }
    }

    static void printFact(String input, String kind, Object fact) {
        System.out.println(input + "\t" + kind + "\t" + fact.toString().replaceAll("\\R", " "));
    }
}
