import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.antlr.v4.runtime.BaseErrorListener;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.Lexer;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;

/**
 * Runs a parser that ANTLR has generated: {@code Accepts NAME RULE FOLDER}. It prints how many of the
 * folder's files it takes whole, and on standard error, the first complaint about each other one.
 */
final class Accepts extends BaseErrorListener {
    @Override
    public void syntaxError(
            Recognizer<?, ?> by, Object symbol, int line, int column, String message, RecognitionException cause) {
        throw new IllegalArgumentException(line + ":" + column + ": " + message);
    }

    public static void main(String[] arguments) throws Exception {
        List<Path> files = Files.list(Path.of(arguments[2])).sorted().toList();
        System.out.println(files.stream().filter(file -> accepts(arguments[0], arguments[1], file)).count());
    }

    private static boolean accepts(String name, String rule, Path file) {
        try {
            Lexer lexer = (Lexer)
                    Class.forName(name + "Lexer").getConstructor(CharStream.class).newInstance(CharStreams.fromPath(file));
            TokenStream tokens = new CommonTokenStream(lexer);
            Parser parser = (Parser) Class.forName(name + "Parser").getConstructor(TokenStream.class).newInstance(tokens);
            for (Recognizer<?, ?> each : List.of(lexer, parser)) {
                each.removeErrorListeners();
                each.addErrorListener(new Accepts());
            }
            parser.getClass().getMethod(rule).invoke(parser);
            if (tokens.LA(1) != Token.EOF) {
                throw new IllegalArgumentException("the rule ends before " + tokens.LT(1));
            }
            return true;
        } catch (Exception error) {
            System.err.println(file + ": " + (error.getCause() == null ? error : error.getCause()));
            return false;
        }
    }
}
