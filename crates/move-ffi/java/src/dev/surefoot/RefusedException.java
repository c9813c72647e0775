package dev.surefoot;

/** A unit cannot do what it was told, as when it is stunned or has no route. Nothing has changed. */
public final class RefusedException extends SurefootException {
    private static final long serialVersionUID = 1;

    /** Why. */
    private final RefusalCode refusal;

    RefusedException(RefusalCode refusal, String message) {
        super(ErrorCode.REFUSED, message);
        this.refusal = refusal;
    }

    /** Why, for programs. */
    public RefusalCode refusal() {
        return refusal;
    }
}
